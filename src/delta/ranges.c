#include "delta/ranges.h"

#include "base/buffer.h"

static gboolean join(DeltaRange *last, const DeltaRange *range, guint64 gap)
{
    if (range->offset < last->offset || range->offset > range_end(last) + gap)
        return FALSE;
    last->size = MAX(range_end(last), range_end(range)) - last->offset;
    return TRUE;
}

void ranges_add(GArray *ranges, DeltaRange range, guint64 gap)
{
    if (!ranges->len || !join(&g_array_index(ranges, DeltaRange, ranges->len - 1), &range, gap))
        g_array_append_val(ranges, range);
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const DeltaRange *)a)->offset, ((const DeltaRange *)b)->offset);
}

void ranges_sort(GArray *ranges)
{
    g_array_sort(ranges, compare_offsets);
}

static void bridge(GArray *ranges, guint64 gap)
{
    DeltaRange *items = (DeltaRange *)ranges->data;
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++) {
        if (!kept || !join(&items[kept - 1], &items[i], gap))
            items[kept++] = items[i];
    }
    g_array_set_size(ranges, kept);
}

void ranges_coarsen(GArray *ranges, guint most)
{
    ranges_sort(ranges);
    bridge(ranges, 0);
    for (guint64 gap = 64; ranges->len > most; gap *= 2)
        bridge(ranges, gap);
}

guint ranges_find(const GArray *items, guint64 offset)
{
    gsize stride = g_array_get_element_size((GArray *)items);
    guint low = 0, high = items->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (range_end((const DeltaRange *)(items->data + middle * stride)) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean ranges_cover(const GArray *ranges, DeltaRange range)
{
    guint index = ranges ? ranges_find(ranges, range.offset) : 0;
    if (!ranges || index == ranges->len)
        return FALSE;
    const DeltaRange *found = &g_array_index(ranges, DeltaRange, index);
    return found->offset <= range.offset && range_end(&range) <= range_end(found);
}
