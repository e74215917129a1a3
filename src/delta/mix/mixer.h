/*
 * Context mixing in integers. Each context of a bit remembers what followed it before; a small
 * network weighs those memories into one probability, and learns from the outcome. Part of the
 * format, down to its rounding.
 */
#pragma once

#include "delta/mix/range_coder.h"

#define MIXER_CONTEXTS 8
#define MIXER_SELECTORS 64
#define MIXER_SLOT_SIZE 4u
#define MIXER_ALIGNMENT 64u

/* Predicts one kind of bit. */
typedef struct Mixer Mixer;

/*
 * `slots` is room for 2^bits, aligned and zeroed, and must outlive it. With `sparse`, a context
 * takes a slot only once it has seen a 1. That suits bits that are nearly always 0, whose contexts
 * would otherwise flood the slots.
 */
Mixer *mixer_new(gpointer slots, guint bits, gboolean sparse);
void mixer_free(Mixer *mixer);

typedef struct {
    guint32 hashes[MIXER_CONTEXTS]; /* those that differ in the last four bits share a cache line */
    guint inverted; /* a bit for each context that is to see the opposite of the coded bit */
    guint selector; /* picks a set of weights */
} BitContexts;

/* As range_code. */
guint mixer_code(Mixer *mixer, RangeCoder *coder, const BitContexts *contexts, guint bit);

static inline guint32 mixer_hash(guint64 value, guint salt)
{
    guint64 product = (value + salt) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint32)((product ^ product >> 29) *
                         (2 * (guint64)salt + G_GUINT64_CONSTANT(0xd6e8feb86659fd93)) >>
                     32);
}
