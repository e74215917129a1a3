#include "delta/encode/segmenter.h"

#include "delta/ranges.h"

/* Longer segments compress better. Shorter ones take less memory and share out more evenly. */
#define MAX_WEIGHT (4u << 20)
/*
 * Output with more than a few edits is slow to make, and holds up the hash of all that follows it.
 * If it is machine code, its references must also fit the memory of whoever learns to predict them.
 */
#define MAX_BUSY_OUTPUT (16u << 20)
#define BUSY_RAW_SIZE (128u << 10)

SegmentRules segment_rules_new(guint output_divisor)
{
    return (SegmentRules){ranges_new(), ranges_new(), G_MAXUINT64, output_divisor};
}

void segment_rules_clear(SegmentRules *rules)
{
    g_array_unref(rules->fences);
    g_array_unref(rules->atoms);
}

guint64 segmenter_align(const SegmentRules *rules, guint64 offset)
{
    guint index = ranges_find(rules->atoms, offset);
    if (index == rules->atoms->len)
        return offset;
    return MIN(offset, g_array_index(rules->atoms, DeltaRange, index).offset);
}

static guint64 weigh(const SegmentRules *rules, const Window *window, guint32 start, guint32 end)
{
    return matches_raw_size(window->matches, start, end) + (end - start) / rules->output_divisor;
}

/* The nearest cut at or before `at`; or after it, if it lies in an atom that begins at `start`. */
static guint32 cut_near(const SegmentRules *rules, const Window *window, guint32 start, guint32 at)
{
    guint index = ranges_find(rules->atoms, window->offset + at);
    const DeltaRange *atom =
        index < rules->atoms->len ? &g_array_index(rules->atoms, DeltaRange, index) : NULL;
    if (!atom || atom->offset > window->offset + at || atom->size > rules->longest_atom)
        return at;
    return (guint32)((atom->offset > window->offset + start ? atom->offset : range_end(atom)) -
                     window->offset);
}

/* Where the first of the equally heavy segments between two positions ends. */
static guint32 first_cut(const SegmentRules *rules, const Window *window, guint32 start,
                         guint32 end)
{
    guint64 total = weigh(rules, window, start, end);
    if (total <= MAX_WEIGHT)
        return end;
    guint64 wanted = total / ((total - 1) / MAX_WEIGHT + 1);

    guint32 low = start, high = end;
    guint64 below = 0;
    while (high - low > 1) {
        guint32 middle = low + (high - low) / 2;
        guint64 weight = below + weigh(rules, window, low, middle);
        if (weight <= wanted) {
            low = middle;
            below = weight;
        } else {
            high = middle;
        }
    }
    return cut_near(rules, window, start, low);
}

static guint32 next_fence(const GArray *fences, const Window *window, guint32 start)
{
    guint64 offset = window->offset + start;
    guint index = fences ? ranges_find(fences, offset) : 0;
    if (!fences || index == fences->len)
        return window->size;
    const DeltaRange *fence = &g_array_index(fences, DeltaRange, index);
    guint64 next = fence->offset > offset ? fence->offset : range_end(fence);
    return (guint32)MIN(next - window->offset, window->size);
}

GArray *segmenter_plan(const SegmentRules *rules, const GArray *skipped, const Window *window)
{
    GArray *ranges = ranges_new();
    for (guint32 start = 0, end; start < window->size; start = end) {
        end = MIN(next_fence(rules->fences, window, start), next_fence(skipped, window, start));
        end = MIN(end, first_cut(rules, window, start, end));
        while (end - start > MAX_BUSY_OUTPUT &&
               matches_raw_size(window->matches, start, end) > BUSY_RAW_SIZE)
            end = cut_near(rules, window, start, (start + end) / 2);
        g_assert(end > start);
        DeltaRange range = {start, end - start};
        g_array_append_val(ranges, range);
    }
    return ranges;
}
