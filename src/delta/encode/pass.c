#include "delta/encode/pass.h"

#include "base/parallel.h"
#include "delta/encode/repeats.h"
#include "delta/ranges.h"

/* Each may hold an LZMA encoder of about 50 MiB. */
#define MAX_THREADS 3
/* With no old space, they have the memory of its view and index too. */
#define MAX_THREADS_FROM_NOTHING 10

typedef struct {
    const Pass *pass;
    GPtrArray *segments;
} SegmentBatch;

static gboolean encode_segment(gpointer user, gsize index, guint worker, GError **error)
{
    const SegmentBatch *batch = user;
    return batch->pass->encode(batch->pass->self, batch->segments->pdata[index], error);
}

static gboolean run_window(const Pass *pass, const Window *window, Repeats *repeats, GError **error)
{
    g_autoptr(GPtrArray) segments = g_ptr_array_new_with_free_func((GDestroyNotify)segment_free);
    g_autoptr(GArray) ranges = segmenter_plan(pass->rules, pass->new->skipped, window);
    for (guint i = 0; i < ranges->len; i++) {
        const DeltaRange *range = &g_array_index(ranges, DeltaRange, i);
        guint32 start = (guint32)range->offset, end = (guint32)range_end(range);
        if (!repeats)
            g_ptr_array_add(segments, segment_new(window, start, end));
        else if (!repeats_split(repeats, window, start, end, segments, error))
            return FALSE;
    }

    /* They were made all the same, so that later repeats can refer to them. */
    for (guint i = segments->len; i > 0; i--) {
        const Segment *segment = segments->pdata[i - 1];
        if (ranges_cover(pass->new->skipped, (DeltaRange){segment->offset, segment->size}))
            g_ptr_array_remove_index(segments, i - 1);
    }

    if (pass->preview && !pass->preview(pass->self, window, segments, error))
        return FALSE;
    SegmentBatch batch = {pass, segments};
    guint threads = pass->old->size ? MAX_THREADS : MAX_THREADS_FROM_NOTHING;
    if (!parallel_run(segments->len, MIN(parallel_cores(), threads), encode_segment, &batch,
                      pass->progress, error))
        return FALSE;
    for (guint i = 0; i < segments->len; i++) {
        if (!segment_emit(segments->pdata[i], pass->emit, pass->user, error))
            return FALSE;
    }
    return TRUE;
}

gboolean pass_run(const Pass *pass, GError **error)
{
    if (!pass->new->size)
        return TRUE;
    g_autoptr(Scanner) scanner = scanner_new(pass->old, pass->new, pass->progress, error);
    if (!scanner)
        return FALSE;
    g_autoptr(Repeats) repeats = pass->find_repeats ? repeats_new(pass->new) : NULL;
    for (guint64 offset = 0, end; offset < pass->new->size; offset = end) {
        end = segmenter_align(pass->rules, offset + scanner_window_size(scanner, offset));
        const Window *window = scanner_window(scanner, offset, (guint32)(end - offset), error);
        if (!window || !run_window(pass, window, repeats, error))
            return FALSE;
    }
    return TRUE;
}
