/*
 * The small route: patches from one release to another.
 *
 * A patch is written to a temporary folder first, and reaches the repository only after the
 * launcher's own code has made the new files from it, byte for byte.
 */
#pragma once

#include "delta/make.h"
#include "publisher/make/comparison.h"
#include "publisher/make/patch_reuse.h"

typedef struct {
    Release *old;
    guint64 limit; /* only variants that are smaller are kept */
    DeltaEffort effort;
    Comparison *comparison; /* of the two, to price by the patch while that is at hand; or NULL */
    GError *damage;         /* set when `old` cannot be rebuilt, or the patch fails its test */
} PatchOrder;

/* How many patches keep every core busy. Each takes up to 700 MiB. */
guint patch_batch_size(void);
/* Makes the patches side by side, and adds them to the record of `release`. */
MUST_CHECK gboolean patch_make(Release *release, PatchOrder *orders, guint count,
                               ContentCache *cache, Progress *progress, GError **error);

/*
 * The same from nothing, if that is smaller than the chunks. Each payload is an object of its own,
 * so a later release that reuses it keeps no other bytes alive. `reuse` may be NULL. FAIL_DAMAGED
 * when it fails its test.
 */
MUST_CHECK gboolean patch_make_from_nothing(Release *release, const PatchReuse *reuse,
                                            ContentCache *cache, Progress *progress,
                                            GError **error);

/* Whether the object store has its table and all its payloads. */
gboolean patch_is_intact(const ObjectStore *store, const RecordPatch *patch, Progress *progress);
/* Appends a copy to a record's patches. */
void patch_add_copy(Record *record, const RecordPatch *patch);
