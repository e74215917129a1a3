/* One patch of a route, applied to an assembly: the planned variant, and then a plainer one. */
#pragma once

#include "engine/update/download.h"
#include "engine/update/route.h"
#include "fetch/assembly.h"

typedef struct {
    Download *download;
    const Record *record; /* of the build that it makes */
    PatchChoice patches;
    const PatchTable *table; /* of the first patch, if it has been fetched already */
    const Manifest *base;    /* the build that it starts from; NULL for a first install */
    ContentLocator locate;   /* the files of that */
    gpointer user;
} PatchStep;

/* The patch from a build that an earlier run has begun, or NULL. */
const RecordPatch *step_begun(const Download *download, const Record *record, const Digest *from);
/* Like route_choose_patches, but keeps to that patch. */
PatchChoice step_choose(const Download *download, const Record *record, const Digest *from,
                        RouteConditions conditions);

/* What a patch cannot make is no error: it stays pending. */
MUST_CHECK gboolean step_apply(const PatchStep *step, Assembly *assembly, Progress *progress,
                               GError **error);
