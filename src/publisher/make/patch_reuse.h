/*
 * What a patch from nothing takes over from an earlier one. Its segments read no old bytes, so each
 * serves again wherever its output still stands, and unchanged content is not compressed twice.
 */
#pragma once

#include "fetch/assembly.h"
#include "publisher/make/content_cache.h"

typedef struct {
    PatchSegment segment; /* at its place in the new space; its payload is stored already */
    DeltaVariant variants;
    guint64 work;   /* in microseconds */
    DeltaUses uses; /* all that its earlier patch used */
    ComponentSet components;
} ReusedSegment;

typedef struct {
    GArray *segments; /* ReusedSegment */
    GArray *ranges;   /* DeltaRange, ascending: what those of either variant cover */
    guint64 size;     /* of all the ranges */
} PatchReuse;

/* An earlier build with its patch from nothing. */
typedef struct {
    const ObjectStore *store;
    const RecordPatch *plain, *smallest; /* the same, if it has only one variant */
    const Manifest *manifest;
    const GArray *chunks; /* the build's, to follow bytes within a changed file; or NULL */
} ReuseSource;

/* The cache has the release's contents. A segment whose payload is damaged is not taken. */
PatchReuse *patch_reuse_find(const ReuseSource *source, const Release *release, ContentCache *cache,
                             Progress *progress, GError **error);
void patch_reuse_free(PatchReuse *reuse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatchReuse, patch_reuse_free)

/* Whether all of this range of the new space is reused. FALSE for NULL. */
gboolean patch_reuse_covers(const PatchReuse *reuse, guint64 offset, guint64 size);

/* The reused DeltaRanges of one group of the new space, counted from its start. Empty for NULL. */
GArray *patch_reuse_in_group(const PatchReuse *reuse, const LayoutGroup *group);

/*
 * Prepares the test of a patch, which need not unpack the reused segments again: their bytes are
 * copied into the files that the assembly wants, and the table is changed to expect them there.
 */
MUST_CHECK gboolean patch_reuse_skip_in_test(const PatchReuse *reuse, const Layout *output,
                                             const DeltaInput *input, Assembly *assembly,
                                             PatchTable *table, Progress *progress, GError **error);
