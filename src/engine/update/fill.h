/*
 * Fills the slots of a stage, for the game and for the launcher's own update alike.
 *
 * Each file comes from the first place that proves right: what an earlier run left in its slot,
 * this disk, the planned patches, a plainer patch, and at last chunks. Nothing is flushed here.
 */
#pragma once

#include "engine/update/chain.h"

/* Where files go, and what this disk already has. Each function gets `user`. */
typedef struct {
    /* A new string with the path for a non-empty file of the manifest; NULL if it is not wanted. */
    char *(*slot)(gpointer user, guint entry);
    ContentLocator locate;         /* a file that is believed to hold the content */
    ContentLocator locate_suspect; /* the same, or else one that held it before an edit */
    /* Told of a file that `locate` gave, and that proved wrong. May be NULL. */
    void (*distrust)(gpointer user, const Digest *content);
    GStrv (*seeds)(gpointer user); /* files that probably share chunks with the wanted ones */
    gpointer user;
    guint64 spare; /* the free bytes that the slots leave */
} FillPlace;

typedef struct {
    Download *download; /* its spool is removed once the slots are full */
    const Record *record;
    const Manifest *manifest;
    PatchChoice patches;     /* zeroed for none */
    const Manifest *base;    /* the build that they start from, unless a chain leads there */
    const PatchTable *table; /* of the first patch, if it has been fetched already */
    Chain *chain;            /* the steps before them; or NULL */
    PatchChoice direct;      /* from `base`, for what the chain does not make; or zeroed */
    /* Where the patches are from nothing, the link decides as it is measured. */
    gboolean smallest;
    Route *route; /* set to what it has decided */
} FillRelease;

MUST_CHECK gboolean fill_slots(const FillRelease *release, const FillPlace *place,
                               Progress *progress, GError **error);
