/*
 * The matcher's prices suit most data, but a rewritten program may compress better alone than as
 * poor matches. This measures, and drops those matches where that is so.
 */
#pragma once

#include "delta/encode/segment.h"

/* May replace both the matches of a KIND_EDITS segment and *edits, which describes it by them. */
MUST_CHECK gboolean match_filter_try(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                                     Edits **edits, GError **error);
