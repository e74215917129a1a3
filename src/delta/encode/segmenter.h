/* Where segments end: often enough to bound a player's memory and to busy several cores. */
#pragma once

#include "delta/match/scanner.h"

typedef struct {
    GArray *fences;       /* ascending DeltaRanges, at both ends of which a segment must end */
    GArray *atoms;        /* ascending DeltaRanges of at most 16 MiB, which no window may split */
    guint64 longest_atom; /* that no cut between segments may split either */
    /* A segment's weight is its unpacked description plus its output divided by this. */
    guint output_divisor;
} SegmentRules;

/* With no fences and no atoms. */
SegmentRules segment_rules_new(guint output_divisor);
void segment_rules_clear(SegmentRules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SegmentRules, segment_rules_clear)

/* The nearest offset at or before this one that splits no atom. */
guint64 segmenter_align(const SegmentRules *rules, guint64 offset);
/* A new list of DeltaRanges that cover the window, counted from its start. `skipped`
 * is as in DeltaInput, and they end at its ranges as at fences. */
GArray *segmenter_plan(const SegmentRules *rules, const GArray *skipped, const Window *window);
