/*
 * What differs between two releases, and what each file adds to the update from one to the other.
 *
 *   new -> [price_patch] -> free
 */
#pragma once

#include "publisher/repository/release.h"

typedef enum {
    FILE_ADDED,
    FILE_REMOVED,
    FILE_CHANGED,
    FILE_MOVED,
    FILE_CHANGE_KINDS,
} FileChangeKind;

typedef struct {
    FileChangeKind kind;
    const ManifestEntry *entry;  /* a file or link of the new release, or the removed one */
    const ManifestEntry *before; /* what a changed or moved one was; else NULL */
    guint64 download;
} FileChange;

typedef struct {
    char *from, *to;                         /* versions */
    Manifest *old, *new;                     /* the entries point into them */
    GArray *files;                           /* FileChange, the largest download first */
    gboolean is_patch;                       /* else chunks */
    guint64 download;                        /* the whole update */
    guint64 overhead;                        /* the part of it that goes to none of `files` */
    guint64 component_bytes[MAX_COMPONENTS]; /* the part that goes to each component of `new` */
} Comparison;

/* The name of the component that has this entry of the manifest; NULL for the base game. */
const char *comparison_component_of(const Manifest *manifest, const ManifestEntry *entry);

/* Priced for a player who gets chunks. Reads nothing. */
Comparison *comparison_new(const Release *old, const Release *release);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/*
 * Prices it again by the record's patch from the old release, if there is one, whose objects lie in
 * `store`. Of two variants it takes the one that is quicker to apply.
 */
MUST_CHECK gboolean comparison_price_patch(Comparison *comparison, const Record *record,
                                           const ObjectStore *store, Progress *progress,
                                           GError **error);
