/*
 * The pieces of every binary format: LEB128 numbers and runs of bytes.
 *
 * A reader that meets the end or a malformed number turns `bad`, and from then on gives zeros
 * and NULL, so a parser can read a whole record and check once.
 */
#pragma once

#include "base/digest.h"

#define WIRE_NUMBER_MAX_SIZE 10

typedef struct {
    const guint8 *at, *end;
    gboolean bad;
} Wire;

Wire wire_over(const void *data, gsize size);
gsize wire_left(const Wire *wire);
guint64 wire_number(Wire *wire);
/* Turns the reader bad when the number is above `most`. */
guint64 wire_number_to(Wire *wire, guint64 most);
gint64 wire_signed(Wire *wire);
/* Points into the reader's data. */
const guint8 *wire_bytes(Wire *wire, guint64 size);
Digest wire_digest(Wire *wire);
/* A length and that many bytes, as a reader of their own. */
Wire wire_block(Wire *wire);

void wire_put_number(GByteArray *out, guint64 number);
void wire_put_signed(GByteArray *out, gint64 number);
void wire_put_digest(GByteArray *out, const Digest *digest);
void wire_put_block(GByteArray *out, const void *data, gsize size);

/* Whether `size` bytes at `offset` lie inside `total`, with no overflow on the way. */
static inline gboolean range_fits(guint64 offset, guint64 size, guint64 total)
{
    return offset <= total && size <= total - offset;
}
