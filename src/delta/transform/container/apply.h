/* Applies a segment of a container: patches unpacked blocks, and packs them again. */
#pragma once

#include "delta/kinds.h"

#define CONTAINER_MAX_HEADER (8u << 20)

/* `apply_inner` gets the rest of the payload, and a job between the unpacked spaces. */
MUST_CHECK gboolean container_apply(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                                    KindApply apply_inner, GError **error);
/*
 * Reads the start of an unpacked header, for a segment of `kind`: the kind inside, and the Part of
 * each output. FALSE when malformed.
 */
gboolean container_read_outputs(Wire *wire, guint kind, guint *inner_kind, GArray *parts);
