/* Makes a patch. */
#pragma once

#include "delta/delta.h"

/*
 * Emits the plain variant's segments in ascending order and, among and after them, those that only
 * the smallest has, if `variants` asks for it. Adds new->size to `progress` in all. The same inputs
 * give the same segments, whatever the number of cores. Memory stays under 700 MiB at any size.
 *
 * The plain variant uses only what every released launcher knows, unless the old space is empty.
 * `proofs` may be NULL.
 */
MUST_CHECK gboolean delta_make(const DeltaInput *old, const DeltaInput *new, DeltaVariant variants,
                               DeltaProofs *proofs, DeltaEmit emit, gpointer user,
                               Progress *progress, GError **error);
