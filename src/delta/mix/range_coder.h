/*
 * A binary range coder. One function serves both directions, so a model is written once and cannot
 * differ between the publisher and the player. Part of the format.
 */
#pragma once

#include "base/wire.h"

/* A probability is that of a 1, in parts of this, and never 0 or all. */
#define PROBABILITY_ONE (1 << 16)

typedef struct {
    guint32 low, high, code;
    GByteArray *out; /* NULL when decoding */
    Wire in;         /* turns bad when it is read past its end */
} RangeCoder;

RangeCoder range_encoder(GByteArray *out);
RangeCoder range_decoder(Wire in);
/* Ends either direction. FALSE if a decoder has not used exactly its bytes. */
gboolean range_coder_finish(RangeCoder *coder);

void range_coder_shift(RangeCoder *coder);

/* An encoder writes `bit` and a decoder ignores it. Both give the bit. */
static inline guint range_code(RangeCoder *coder, guint32 probability, guint bit)
{
    guint32 middle =
        coder->low + (guint32)((guint64)(coder->high - coder->low) * probability / PROBABILITY_ONE);
    if (!coder->out)
        bit = coder->code <= middle;
    if (bit)
        coder->high = middle;
    else
        coder->low = middle + 1;
    while (!((coder->low ^ coder->high) >> 24))
        range_coder_shift(coder);
    return bit;
}
