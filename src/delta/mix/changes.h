/*
 * Codes the changes to matched bytes by context mixing. Unlike a compressor of the list of changes,
 * it sees the bytes that are being changed. One function serves both directions. All of it is part
 * of the format.
 */
#pragma once

#include "base/buffer.h"
#include "delta/match/match.h"
#include "delta/mix/range_coder.h"

typedef struct ChangeCoder ChangeCoder;

/* How many changes there are decides how much `memory` it takes, 6 MiB at most. That and `range`
 * must outlive it. */
ChangeCoder *change_coder_new(RangeCoder *range, guint32 changes, Buffer *memory);
void change_coder_free(ChangeCoder *coder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeCoder, change_coder_free)

/*
 * `block` has the matched bytes and the literals of the output from `start` on, and becomes that
 * output. An encoder is given it as `wanted`; a decoder NULL, and gives FALSE if its input runs
 * out.
 */
gboolean change_coder_run(ChangeCoder *coder, const GArray *matches, guint32 start, guint32 size,
                          guint8 *block, const guint8 *wanted);
/* About how long an encoder's runs so far take to decode, in microseconds. */
guint64 change_coder_work(const ChangeCoder *coder);
