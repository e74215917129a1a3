/* Lists of DeltaRange. */
#pragma once

#include "delta/delta.h"

static inline GArray *ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(DeltaRange));
}

static inline guint64 range_end(const DeltaRange *range)
{
    return range->offset + range->size;
}

/* Appends a range, or grows the last one if this begins inside it or at most `gap` after it. */
void ranges_add(GArray *ranges, DeltaRange range, guint64 gap);
/* Also sorts any other structs that begin with a DeltaRange. */
void ranges_sort(GArray *ranges);
/* Sorts the list and bridges its shortest gaps until it has at most `most` ranges. */
void ranges_coarsen(GArray *ranges, guint most);

/*
 * The index of the first item that ends after `offset`, or the list's length. The items may be any
 * structs that begin with a DeltaRange, as long as those ascend and do not overlap.
 */
guint ranges_find(const GArray *items, guint64 offset);
/* Whether one of the ranges, which may be NULL, holds all of this one. */
gboolean ranges_cover(const GArray *ranges, DeltaRange range);
