/*
 * Applies edits, and keeps its buffers from one payload to the next.
 *
 *   load -> [matches] -> run
 */
#pragma once

#include "base/wire.h"
#include "delta/encode/gather.h"
#include "delta/encode/stream.h"

typedef struct EditsDecoder EditsDecoder;

EditsDecoder *edits_decoder_new(void);
void edits_decoder_free(EditsDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EditsDecoder, edits_decoder_free)

/* Takes the rest of a payload, which must last until it has been played, and so must `source`. */
MUST_CHECK gboolean edits_decoder_load(EditsDecoder *decoder, Wire payload,
                                       StreamMethod last_method, guint64 size,
                                       const DeltaInput *source, GError **error);
const GArray *edits_decoder_matches(const EditsDecoder *decoder);
MUST_CHECK gboolean edits_decoder_run(EditsDecoder *decoder, const Predictor *predictor,
                                      DeltaWrite write, gpointer user, GError **error);

/* Sets FAIL_DAMAGED for a malformed payload, and gives FALSE. */
gboolean fail_payload(GError **error);
