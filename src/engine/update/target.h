/*
 * A release that the folder is to become, and the documents that describe it. They come from the
 * folder's own data where it has them, so a rollback or an idle check needs no download.
 */
#pragma once

#include "engine/update/chain.h"
#include "format/patch_table.h"

typedef struct {
    Installed release; /* as the commit will record it */
    Record *record;
    Manifest *manifest;
    Download *download; /* its spool lies in the release's stage */

    Preload *preload;  /* for a release that was locked; else NULL */
    guint64 preloaded; /* the bytes of the first patch that it holds */

    gboolean smallest;
    gboolean inherits;         /* its stage has just taken over another's slots */
    PatchChoice patches;       /* the last step of an update, or the first of a first install */
    Chain *chain;              /* an update's steps before those; or NULL */
    PatchChoice direct;        /* those that the chain was preferred to; or zeroed */
    const RecordPatch *onward; /* a first install's step after them; or NULL */
    Manifest *base;            /* the build that an update starts from; or NULL */
    Unpatched unpatched;       /* for the components that it lacks */
    PatchTable *table;         /* of the first patch, once fetched */
} Target;

/* A release that the remote's channel names. */
Target *target_of_offer(Remote *remote, Install *install, const ReleaseRef *release,
                        gboolean smallest, Progress *progress, GError **error);
/* A release that the folder holds or held. FAIL_MISSING when its record is lost. */
Target *target_of_installed(Remote *remote, Install *install, const Installed *release,
                            Progress *progress, GError **error);
/* Gives the chain up for the direct patch, or for none. */
void target_drop_chain(Target *target);
void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

/* Keeps the speed that the remote has measured, for the next run's choice between patches. */
void target_remember_link(const Remote *remote);
