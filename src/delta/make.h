/* Makes a patch. */
#pragma once

#include "delta/delta.h"

typedef enum {
    DELTA_HASTY, /* the plain variant, with long streams compressed less and much sooner */
    DELTA_PLAIN_ONLY,
    /* Also the smallest variant. With Unity bundles or zips that takes several times as long. */
    DELTA_BOTH_VARIANTS,
} DeltaEffort;

/*
 * Emits the plain variant's segments in ascending order and, among and after them, those that only
 * the smallest has, if `effort` asks for it. Adds new->size to `progress` in all. The same inputs
 * give the same segments, whatever the number of cores. Memory stays under 700 MiB at any size.
 *
 * The plain variant uses only what every released launcher knows, unless the old space is empty.
 * `proofs` may be NULL.
 */
MUST_CHECK gboolean delta_make(const DeltaInput *old, const DeltaInput *new, DeltaEffort effort,
                               DeltaProofs *proofs, DeltaEmit emit, gpointer user,
                               Progress *progress, GError **error);
