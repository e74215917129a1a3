/* What each content of a release adds to the download of an update. */
#pragma once

#include "fetch/layout.h"
#include "publisher/repository/release.h"

/*
 * Both routes give their whole download in bytes, and add each content's part of it to `costs`,
 * which has a place for each content of `whole`, the release's layout. The rest goes to lists that
 * belong to no file. `wanted` has a flag for each content: whether the player needs it.
 */

/* With NULL for the last two, every content is wanted. */
guint64 costs_of_chunks(const Release *release, const Release *old, const Layout *whole,
                        const gboolean *wanted, guint64 *costs);

/* Sums `costs` into `parts`, which has a place for each component: what only its players pay. */
void costs_of_components(const Layout *whole, const guint64 *costs, guint64 *parts);

typedef struct {
    const ObjectStore *store; /* that holds the patch */
    const RecordPatch *patch;
    const Manifest *old, *new;
} StoredPatch;

/* Reads only the payloads that make more than one content. */
MUST_CHECK gboolean costs_of_patch(const StoredPatch *stored, const Layout *whole,
                                   const gboolean *wanted, guint64 *costs, guint64 *bytes,
                                   Progress *progress, GError **error);
