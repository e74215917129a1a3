/*
 * Turns the displacements in x86-64 code into positions, so that references to one place become
 * equal and compress better. liblzma's filter knows only calls and jumps; this also knows indirect
 * calls and RIP-relative operands, of which .NET's precompiled code is full. Part of the format.
 */
#pragma once

#include <glib.h>

/* Any bytes make the round trip. */
void x86_filter_encode(guint8 *data, gsize size);
void x86_filter_decode(guint8 *data, gsize size);
/* Whether the bytes have as many near references as code has. */
gboolean x86_filter_suits(const guint8 *data, gsize size);
