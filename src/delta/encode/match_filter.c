#include "delta/encode/match_filter.h"

/* Beyond this, a description is too far from the size at which the segment was cut. */
#define MAX_RAW_SIZE (5u << 20)
/* A match stays if it is longer than this, plus so much for each changed byte. */
#define BYTES_PER_MATCH 48
#define BYTES_PER_CHANGE 8

static GArray *good_matches(const GArray *matches)
{
    GArray *good = matches_new();
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (match->size > BYTES_PER_MATCH + (guint64)BYTES_PER_CHANGE * match->changes)
            g_array_append_vals(good, match, 1);
    }
    return good;
}

gboolean match_filter_try(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                          Edits **edits, GError **error)
{
    g_autoptr(GArray) good = good_matches(segment->matches);
    if (good->len == segment->matches->len ||
        matches_raw_size(good, 0, segment->size) > MAX_RAW_SIZE)
        return TRUE;
    g_autoptr(Edits) thinned =
        edits_new(&(MatchSources){old, good}, segment->data, segment->size, error);
    if (!thinned)
        return FALSE;
    if (edits_estimate(thinned) >= edits_estimate(*edits))
        return TRUE;
    g_array_unref(segment->matches);
    segment->matches = g_steal_pointer(&good);
    edits_free(*edits);
    *edits = g_steal_pointer(&thinned);
    return TRUE;
}
