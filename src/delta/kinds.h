/* The kinds of segment. A released number keeps its meaning for ever; a new layout takes another.
 */
#pragma once

#include "delta/encode/edits_decoder.h"

enum {
    KIND_EDITS = 1,        /* edits over the old space */
    KIND_REPEAT = 2,       /* edits over the new space */
    KIND_X86_64 = 3,       /* edits over the old space, with moved addresses predicted */
    KIND_UNITYFS = 4,      /* edits between unpacked LZ4 blocks; applied, but no longer made */
    KIND_CODED_EDITS = 5,  /* KIND_EDITS, whose streams may be mixed or filtered */
    KIND_CODED_X86_64 = 6, /* KIND_X86_64, likewise */
    KIND_CONTAINER = 7,    /* a segment between unpacked LZ4 blocks and zip entries */
};

/* The last method that the streams of a kind's edits may have. */
static inline StreamMethod kind_last_method(guint kind)
{
    return kind == KIND_CODED_EDITS || kind == KIND_CODED_X86_64 ? METHOD_MIXED : METHOD_LZMA2;
}

/* How each kind is applied. A transform reads its own header and leaves the rest to the decoder. */
typedef gboolean (*KindApply)(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                              GError **error);
