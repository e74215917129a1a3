/*
 * A channel's route map: which of its releases have a patch from which builds, in a few bytes each.
 * It only says which records to read. They name the builds in full, and have the last word.
 */
#pragma once

#include "base/fail.h"
#include "format/blob.h"

#define ROUTE_MAP_MAX_SIZE (1u << 20)
#define ROUTE_MAP_MAX_RELEASES 1024

/* The first 8 bytes of a manifest's id. */
typedef guint64 BuildKey;
BuildKey build_key(const Digest *manifest);

/* One variant of a patch. */
typedef struct {
    BuildKey from;
    guint64 bytes, work; /* as in the record */
} MapPatch;

typedef struct {
    BuildKey build;
    BlobPart record;
    GArray *patches; /* MapPatch */
} MapRelease;

typedef struct {
    GArray *releases; /* MapRelease */
} RouteMap;

RouteMap *route_map_new(void);
/* Appends a release, and gives its list of patches for the caller to fill. */
GArray *route_map_add(RouteMap *map, BuildKey build, const BlobPart *record);

RouteMap *route_map_parse(GBytes *bytes, GError **error);
GBytes *route_map_write(const RouteMap *map);
void route_map_free(RouteMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RouteMap, route_map_free)
