/*
 * The small route: patches from one release to another.
 *
 * A patch is written to a temporary folder first, and reaches the repository only after the
 * launcher's own code has made the new files from it, byte for byte.
 */
#pragma once

#include "publisher/make/comparison.h"
#include "publisher/make/patch_reuse.h"

typedef enum {
    PATCH_PLAIN_ONLY,
    /* Also the smallest variant. With Unity bundles or zips that takes several times as long. */
    PATCH_BOTH_VARIANTS,
} PatchEffort;

/*
 * Adds to the record of `release` the variants of the patch from `old` that are smaller than
 * `limit` bytes, if any. FAIL_DAMAGED when `old` cannot be rebuilt, or a patch fails its test.
 * A comparison of the two, if given, is priced by the new patch while that is still at hand.
 */
MUST_CHECK gboolean patch_make(Release *release, const Release *old, guint64 limit,
                               PatchEffort effort, ContentCache *cache, Comparison *comparison,
                               Progress *progress, GError **error);

/*
 * The same from nothing, if that is smaller than the chunks. Each payload is an object of its own,
 * so a later release that reuses it keeps no other bytes alive. `reuse` may be NULL.
 */
MUST_CHECK gboolean patch_make_from_nothing(Release *release, const PatchReuse *reuse,
                                            ContentCache *cache, Progress *progress,
                                            GError **error);

/* Whether the object store has its table and all its payloads. */
gboolean patch_is_intact(const ObjectStore *store, const RecordPatch *patch, Progress *progress);
/* Appends a copy to a record's patches. */
void patch_add_copy(Record *record, const RecordPatch *patch);
