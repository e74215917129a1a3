/*
 * The transform for containers: Unity's bundles and zips. A small edit changes the rest of a packed
 * block, and shifts all later ones; this diffs the unpacked bytes, and has the player pack them
 * again.
 */
#pragma once

#include "delta/transform/container/claims.h"

/* Fills in the payload, kind, uses, work and sources of a segment between two unpacked spaces. */
typedef gboolean (*InnerEncode)(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                                GError **error);

/* Emits the smallest variant's segments for all that was claimed. */
MUST_CHECK gboolean container_make(const DeltaInput *old, const Claims *claims,
                                   InnerEncode encode_inner, DeltaEmit emit, gpointer user,
                                   GError **error);
