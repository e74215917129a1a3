#include "delta/encode/segment.h"

#include "delta/ranges.h"

#define MAX_SOURCES 8

Segment *segment_new(const Window *window, guint32 start, guint32 end)
{
    Segment *segment = g_new(Segment, 1);
    *segment = (Segment){
        .offset = window->offset + start,
        .size = end - start,
        .data = window->data + start,
        .matches = matches_slice(window->matches, start, end),
        .info = {KIND_EDITS, .offset = window->offset + start, .size = end - start,
                 .variants = DELTA_BOTH},
        .payload = g_byte_array_new(),
        .sources = ranges_new(),
    };
    return segment;
}

void segment_free(Segment *segment)
{
    g_clear_pointer(&segment->twin, segment_free);
    g_array_unref(segment->matches);
    g_byte_array_unref(segment->payload);
    g_array_unref(segment->sources);
    g_free(segment);
}

void segment_put_edits(Segment *segment, Edits *edits, DeltaUses allowed)
{
    DeltaSegment *info = &segment->info;
    edits_put(edits, allowed, segment->payload, info);
    if (info->uses & (USES_MIXING | USES_X86_FILTER))
        info->kind = info->kind == KIND_X86_64 ? KIND_CODED_X86_64 : KIND_CODED_EDITS;
}

static Segment *twin_new(const Segment *segment)
{
    Segment *twin = g_memdup2(segment, sizeof *segment);
    twin->info.variants = DELTA_SMALLEST;
    twin->payload =
        g_byte_array_append(g_byte_array_new(), segment->payload->data, segment->payload->len);
    g_array_ref(twin->matches);
    g_array_ref(twin->sources);
    return twin;
}

void segment_put_variants(Segment *segment, Edits *edits, DeltaUses plain, DeltaUses smallest)
{
    Segment *twin =
        segment->info.variants == DELTA_BOTH && smallest != plain ? twin_new(segment) : NULL;
    segment_put_edits(segment, edits, plain);
    if (!twin)
        return;
    segment_put_edits(twin, edits, smallest);
    if (twin->payload->len >= segment->payload->len) {
        segment_free(twin);
        return;
    }
    segment->info.variants = DELTA_PLAIN;
    segment->twin = twin;
}

void segment_note_sources(Segment *segment)
{
    for (guint i = 0; i < segment->matches->len; i++) {
        const Match *match = &g_array_index(segment->matches, Match, i);
        ranges_add(segment->sources, (DeltaRange){match->from, match->size}, 0);
    }
}

gboolean segment_emit(Segment *segment, DeltaEmit emit, gpointer user, GError **error)
{
    g_assert(segment->payload->len <= DELTA_MAX_PAYLOAD);
    ranges_coarsen(segment->sources, MAX_SOURCES);
    g_autoptr(GBytes) payload = g_bytes_new(segment->payload->data, segment->payload->len);
    DeltaSegment info = segment->info;
    info.payload = payload;
    info.sources = (const DeltaRange *)segment->sources->data;
    info.source_count = segment->sources->len;
    return emit(user, &info, error) &&
           (!segment->twin || segment_emit(segment->twin, emit, user, error));
}
