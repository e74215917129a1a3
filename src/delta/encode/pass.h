/* One run over a new space: match a window, cut it, encode its segments in parallel, emit them. */
#pragma once

#include "delta/encode/segment.h"
#include "delta/encode/segmenter.h"

typedef struct {
    const DeltaInput *old, *new; /* the pass itself reads them on its caller's thread only */
    const SegmentRules *rules;
    gboolean find_repeats;
    /* Sees a window's Segments before any is encoded. May be NULL. */
    gboolean (*preview)(gpointer self, const Window *window, GPtrArray *segments, GError **error);
    /* Fills in a segment. Called from several threads at once. */
    gboolean (*encode)(gpointer self, Segment *segment, GError **error);
    gpointer self;
    DeltaEmit emit;
    gpointer user;
    Progress *progress; /* only for its cancel */
} Pass;

MUST_CHECK gboolean pass_run(const Pass *pass, GError **error);
