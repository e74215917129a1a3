/*
 * How much one request should cover: a pure function of the link and of what is left to fetch.
 * docs/network.md has the rules in words.
 */
#pragma once

#include "fetch/source.h"

/* Skipping this much costs about what another request does, on any link. */
#define REQUEST_LEAST_GAP (16u << 10)
/* Short enough to keep every connection busy to the end; an interrupted one resumes by piece. */
#define REQUEST_MAX_SIZE (8u << 20)

typedef struct {
    guint64 bytes;       /* of all the pieces */
    guint64 left;        /* of those that no request has taken */
    guint runs;          /* of neighbours: the requests that it takes to read no long gap */
    const guint32 *gaps; /* between runs in the same object, ascending */
    guint gap_count;
    guint64 bridged; /* bytes of those gaps that requests have taken */
} Backlog;

typedef struct {
    guint32 gap;  /* the longest to read across */
    guint32 size; /* no piece joins a request that has reached it */
} RequestShape;

RequestShape request_shape(const SourceLink *link, const Backlog *backlog);
