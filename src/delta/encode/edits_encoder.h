/*
 * Edits are the body of every payload: bsdiff's triples, with each kind of number in a compressed
 * stream of its own and the mostly zero difference reduced to its changed bytes.
 */
#pragma once

#include "base/wire.h"
#include "delta/encode/gather.h"

typedef struct Edits Edits;

/* Describes `data` by its sources. Nothing is compressed yet, so this is cheap. `data` must outlive
 * them. */
Edits *edits_new(const MatchSources *sources, const guint8 *data, guint32 size, GError **error);
void edits_free(Edits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* From now on they are compressed as DELTA_HASTY says. */
void edits_hurry(Edits *edits);
/* A quick and somewhat high guess at their size in a payload. */
gsize edits_estimate(const Edits *edits);
/* Whether they are probably smaller than a rival for the same output, by over `margin` bytes. */
gboolean edits_beat(const Edits *edits, gsize margin, const Edits *rival);
/*
 * Appends them to a payload, and adds what applying them takes to the `work` and `uses` of `info`.
 * Of USES_MIXING and USES_X86_FILTER they take those that are `allowed` and pay. A second call
 * compresses only what it codes differently.
 */
void edits_put(Edits *edits, DeltaUses allowed, GByteArray *payload, DeltaSegment *info);
