/* The planner: pure functions that choose a route from what is installed and what is published. */
#pragma once

#include "engine/update/outcome.h"
#include "format/record.h"
#include "format/route_map.h"

#define ROUTE_MAX_STEPS 8

typedef struct {
    double speed;      /* bytes a second; 0 while it cannot be told */
    double round_trip; /* seconds */
    guint cores;
    gboolean smallest;        /* bytes count, and time does not */
    const RecordPatch *begun; /* the patch that is partly applied already, or NULL */
    gboolean chunks_begun;    /* a first install is under way by chunks */
} RouteConditions;

typedef struct {
    const RecordPatch *first;    /* NULL when no patch from that build can be used */
    const RecordPatch *fallback; /* a plainer one, for what the first fails to make; or NULL */
} PatchChoice;

/* The patch from the build `from` that is begun or should finish soonest, or else the smallest. */
PatchChoice route_choose_patches(const Record *record, const Digest *from,
                                 const RouteConditions *conditions);

/* Zeroed for chunks. */
typedef struct {
    PatchChoice patches; /* from nothing */
    PatchChoice onward;  /* from the earlier build that those make, if they do */
    guint64 bytes;
} InstallChoice;

/*
 * The way of a first install that should finish soonest. It is asked again as the link is measured,
 * and leaves the way that is begun only for a clear gain. While the speed cannot be told, it is the
 * plain patch, which is smaller than the chunks.
 */
InstallChoice route_choose_install(const Record *record, const RouteConditions *conditions);

/* The releases that a chain of patches passes through, between its start and its target. */
typedef struct {
    const MapRelease *releases[ROUTE_MAX_STEPS - 1];
    guint count; /* 0 when there is no such way */
} RouteWay;

/* Whether a chain may beat this direct patch by enough to pay for reading the route map. */
gboolean route_may_be_beaten(const RecordPatch *direct, const RouteConditions *conditions);
/*
 * Of the ways of two steps or more, the one that should finish soonest, or else the smallest. None
 * unless it beats the target's direct patch.
 */
RouteWay route_find_way(const RouteMap *map, const Digest *from, const Record *target,
                        const RouteConditions *conditions);

typedef struct {
    Route route;
    guint64 download_size;
} RouteEstimate;

/* Contents that come as chunks even with a patch, as the player lacked their component. */
typedef struct {
    guint64 size, bytes; /* on disk, and to download */
} Unpatched;

typedef struct {
    guint64 missing; /* the size of the contents that this disk has nowhere */
    guint64 staged;  /* how much of them an earlier run has made */
    guint64 seeds;   /* the size of the local files that may hold their chunks */
    guint64 fetched; /* of the patch: its table and what made the manifest */
    Unpatched unpatched;
    guint64 lost; /* the size of those whose old file is gone, which the patch may have read */
    gboolean inherited; /* what is staged was made for another release, and not by this patch */
} RouteNeed;

/* About what `size` bytes of the component with this number, or with 0 of any, take as chunks. */
guint64 route_as_chunks(const Record *record, guint component, guint64 size);

/*
 * Patches or chunks. `patch` may be NULL, and `other_bytes` is the download of the other steps of
 * its way. Never ROUTE_NONE.
 */
RouteEstimate route_estimate(const Record *record, const RecordPatch *patch, guint64 other_bytes,
                             const RouteNeed *need);
