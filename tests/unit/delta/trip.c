#include "trip.h"
#include "delta/apply.h"
#include "delta/make.h"
#include "delta/transform/container/proofs.h"
#include "delta/weigh.h"

#include "base/wire.h"

gboolean append_output(gpointer user, const guint8 *data, gsize size, GError **error)
{
    g_byte_array_append(user, data, (guint)size);
    return TRUE;
}

static void clear_segment(gpointer data)
{
    DeltaSegment *segment = data;
    g_bytes_unref(segment->payload);
    g_free((gpointer)segment->sources);
}

static gboolean keep_segment(gpointer user, const DeltaSegment *segment, GError **error)
{
    DeltaSegment copy = *segment;
    copy.payload = g_bytes_ref(segment->payload);
    copy.sources = g_memdup2(segment->sources, segment->source_count * sizeof(DeltaRange));
    g_array_append_val(user, copy);
    return TRUE;
}

/* An input that has right bytes only inside some ranges. */
typedef struct {
    const DeltaInput *whole;
    const DeltaRange *ranges;
    guint count;
} Partial;

static gboolean read_partial(gpointer user, guint64 offset, void *buffer, gsize size,
                             GError **error)
{
    const Partial *partial = user;
    g_assert_true(range_fits(offset, size, partial->whole->size));
    memset(buffer, 0xa5, size);
    for (const DeltaRange *range = partial->ranges; range - partial->ranges < partial->count;
         range++) {
        guint64 start = MAX(offset, range->offset);
        guint64 end = MIN(offset + size, range->offset + range->size);
        if (start < end)
            g_assert_true(partial->whole->read(partial->whole->user, start,
                                               (guint8 *)buffer + (start - offset), end - start,
                                               NULL));
    }
    return TRUE;
}

static void check_segment(DeltaApplier *applier, const DeltaSegment *segment, const DeltaInput *old,
                          const DeltaInput *new, const GArray *first_pass, DeltaProofs *proofs)
{
    Partial sources = {old, segment->sources, segment->source_count};
    Partial made = {new, (const DeltaRange *)first_pass->data, first_pass->len};
    g_autoptr(GByteArray) output = g_byte_array_new();
    DeltaJob job = {
        .kind = segment->kind,
        .size = segment->size,
        .payload = g_bytes_get_data(segment->payload, NULL),
        .payload_size = g_bytes_get_size(segment->payload),
        .old = &(DeltaInput){old->size, read_partial, &sources},
        .new = &(DeltaInput){new->size, read_partial, &made},
        .write = append_output,
        .user = output,
        .proofs = proofs,
    };
    g_autoptr(GError) error = NULL;
    g_assert_true(delta_apply(applier, &job, &error));
    g_autofree guint8 *expected = g_malloc(segment->size);
    g_assert_true(new->read(new->user, segment->offset, expected, segment->size, NULL));
    g_assert_true(output->len == segment->size && memcmp(output->data, expected, output->len) == 0);
    Digest hash = digest_of(expected, segment->size);
    g_assert_true(digest_equal(&hash, &segment->hash));
}

static void check_weights(const DeltaSegment *segment)
{
    gsize size;
    const guint8 *payload = g_bytes_get_data(segment->payload, &size);
    guint64 sizes[] = {segment->size / 2, segment->size - segment->size / 2}, shares[2];
    delta_weigh(segment->kind, payload, size, sizes, 2, shares);
    g_assert_cmpuint(shares[0] + shares[1], ==, size);
}

static gint compare_offsets(gconstpointer a, gconstpointer b)
{
    guint64 left = ((const DeltaRange *)a)->offset, right = ((const DeltaRange *)b)->offset;
    return (left > right) - (left < right);
}

/* Gives the size of the variant's payloads. */
static gsize check_cover(const Trip *trip, DeltaVariant variant, guint64 size)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(DeltaRange));
    gsize bytes = 0;
    for (guint i = 0; i < trip->segments->len; i++) {
        const DeltaSegment *segment = &g_array_index(trip->segments, DeltaSegment, i);
        if (segment->variants & variant) {
            g_array_append_vals(ranges, &(DeltaRange){segment->offset, segment->size}, 1);
            bytes += g_bytes_get_size(segment->payload);
        }
    }
    if (variant == DELTA_SMALLEST)
        g_array_sort(ranges, compare_offsets);
    guint64 end = 0;
    for (guint i = 0; i < ranges->len; i++) {
        g_assert_cmpuint(g_array_index(ranges, DeltaRange, i).offset, ==, end);
        end += g_array_index(ranges, DeltaRange, i).size;
    }
    g_assert_cmpuint(end, ==, size);
    return bytes;
}

Trip *trip_over(const DeltaInput *old, const DeltaInput *new)
{
    Trip *trip = g_new0(Trip, 1);
    trip->segments = g_array_new(FALSE, FALSE, sizeof(DeltaSegment));
    g_array_set_clear_func(trip->segments, clear_segment);
    g_autoptr(Progress) progress = progress_new();
    progress_begin(progress, PHASE_DIFF, new->size);
    g_autoptr(DeltaProofs) proofs = delta_proofs_new();
    g_assert_true(delta_make(old, new, DELTA_BOTH_VARIANTS, proofs, keep_segment, trip->segments,
                             progress, NULL));
    g_assert_cmpuint(progress_read(progress).done, ==, new->size);
    trip->plain_size = check_cover(trip, DELTA_PLAIN, new->size);
    trip->smallest_size = check_cover(trip, DELTA_SMALLEST, new->size);

    g_autoptr(DeltaApplier) applier = delta_applier_new();
    g_autoptr(GArray) first_pass = g_array_new(FALSE, FALSE, sizeof(DeltaRange));
    for (guint i = 0; i < trip->segments->len; i++) {
        const DeltaSegment *segment = &g_array_index(trip->segments, DeltaSegment, i);
        check_segment(applier, segment, old, new, first_pass, NULL);
        check_weights(segment);
        trip->plain_uses |= segment->variants & DELTA_PLAIN ? segment->uses : 0;
        trip->smallest_uses |= segment->variants & DELTA_SMALLEST ? segment->uses : 0;
        if (segment->uses & USES_CONTAINER)
            check_segment(applier, segment, old, new, first_pass, proofs);
        if (!delta_kind_reads_new(segment->kind))
            g_array_append_vals(first_pass, &(DeltaRange){segment->offset, segment->size}, 1);
    }
    /* Released launchers apply the plain variant. */
    g_assert_false(old->size && trip->plain_uses & ~(guint)USES_X86_64);
    return trip;
}

Trip *trip_new(const GByteArray *old, const GByteArray *new)
{
    DeltaInput old_input = delta_input_over(old->data, old->len);
    DeltaInput new_input = delta_input_over(new->data, new->len);
    return trip_over(&old_input, &new_input);
}

void trip_free(Trip *trip)
{
    g_array_unref(trip->segments);
    g_free(trip);
}

guint trip_count_kind(const Trip *trip, guint kind)
{
    guint count = 0;
    for (guint i = 0; i < trip->segments->len; i++)
        count += g_array_index(trip->segments, DeltaSegment, i).kind == kind;
    return count;
}
