/*
 * Chooses what the smallest variant makes unpacked: the segments of the plain pass whose blocks are
 * costly, and are packed again bit for bit by our own libraries.
 *
 *   new -> add_rules -> take (each window of the plain pass)... -> container_make -> free
 */
#pragma once

#include "delta/encode/segment.h"
#include "delta/encode/segmenter.h"

/* A shorter block stays packed, which bounds a segment's header. */
#define LEAST_BLOCK_SIZE 256

typedef struct {
    const DeltaInput *new;
    DeltaProofs *proofs; /* or NULL */
    Progress *progress;
    GArray *blocks; /* all of the new space's */
    GArray *ranges; /* the DeltaRanges that are claimed, ascending */
    GArray *proven; /* the ascending Blocks in them to unpack, each with its true packing */
} Claims;

/* Finds the containers in the new space. The arguments must outlive it. */
Claims *claims_new(const DeltaInput *new, DeltaProofs *proofs, Progress *progress, GError **error);
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)

/* Adds what keeps the plain pass's segments from splitting blocks or mixing in much else. */
void claims_add_rules(const Claims *claims, SegmentRules *rules);
/* Leaves the Segments that it claims in the plain variant only. */
MUST_CHECK gboolean claims_take(Claims *claims, const Window *window, GPtrArray *segments,
                                GError **error);
