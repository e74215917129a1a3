/*
 * A build as one run of bytes: its distinct, non-empty file contents end to end, in the order of
 * the manifest. Chunk indexes and patches address these spaces and never name a file, so a renamed
 * or repeated file costs nothing. A layout is of the whole build, whatever a selection leaves out.
 *
 * The two spaces of a patch are in groups: the base game's contents first, and then those of each
 * set of components. A group of the new space is made from the base game and from at most one such
 * set, so a player skips the groups of the components that they lack and misses nothing.
 */
#pragma once

#include "delta/delta.h"
#include "format/manifest.h"

typedef struct {
    Digest hash;
    guint64 offset, size;
    guint entry;             /* the first entry of the whole manifest that has it */
    ComponentSet components; /* who has it: see components_join */
    ComponentSet reads; /* in a patch's output: the old release's components that it is made from */
} Content;

/* A run of contents that have the same two sets. */
typedef struct {
    guint64 offset, size;
    ComponentSet components, reads;
} LayoutGroup;

typedef struct {
    Content *contents;
    guint count;
    guint64 size;
    GArray *groups;      /* LayoutGroup; only in a patch's spaces */
    GHashTable *by_hash; /* private */
    Manifest *manifest;  /* private; the whole */
} Layout;

/* What the chunk index covers. */
Layout *layout_whole(const Manifest *manifest);
/* What a patch reads: all but keep files, which belong to the player. Empty for NULL. */
Layout *layout_patch_source(const Manifest *old);
/* What a patch writes: the contents of `manifest` that `source` lacks. */
Layout *layout_patch_output(const Manifest *manifest, const Layout *source);
/* Whether a patch between the two needs a launcher that knows components. */
gboolean layout_patch_uses_components(const Layout *source, const Layout *output);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

const Content *layout_find(const Layout *layout, const Digest *hash);
/* The index of the content that holds the byte at `offset`, which is below the layout's size. */
guint layout_index_at(const Layout *layout, guint64 offset);

/* A range of the space, one content at a time: `for (w = layout_walk(…); layout_step(&w);)`. */
typedef struct {
    const Content *content;
    guint64 offset, size; /* the part of this content that is in the range */
    guint64 before;       /* how much of the range came before it */
    const Content *next;  /* private, from here on */
    guint64 at, left;
} LayoutWalk;

/* The range must lie inside the layout. */
LayoutWalk layout_walk(const Layout *layout, guint64 offset, guint64 size);
gboolean layout_step(LayoutWalk *walk);

/* A new string with the path of a file that holds `content`, or NULL. Called from any thread. */
typedef char *(*ContentLocator)(gpointer user, const Content *content);
