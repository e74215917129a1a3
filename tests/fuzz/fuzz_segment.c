/* The input is a kind, an output size and a payload, to be applied over a fixed old space. */
#include "delta/apply.h"
#include "fuzz.h"
#include "specimens.h"
#include "trip.h"

#include "delta/encode/stream.h"
#include "delta/kinds.h"

#define MAX_OUTPUT (1u << 17)
#define CONTENTS_SIZE 30000
#define RECORDS 8000

static const BundleStyle style = {.block_size = 4096};

static GByteArray *make_space(guint version)
{
    g_autoptr(GByteArray) contents = add_prose(g_byte_array_new(), 1, CONTENTS_SIZE);
    g_autoptr(GByteArray) edited = edited_copy(contents, 2, version * 8);
    GByteArray *space = add_program(g_byte_array_new(), PROGRAM_ELF, 1, 60, version);
    add_zip_entry(space, edited, (ZipStyle){1});
    return add_records(add_bundle(space, edited, style), 1, RECORDS, 0);
}

static const GByteArray *old_space(void)
{
    static GByteArray *space;
    if (!space)
        space = make_space(0);
    return space;
}

/* With its streams stored, so that mutants reach the parsers behind the decompressors. */
static void put_stored(GByteArray *out, Wire payload)
{
    while (wire_left(&payload)) {
        Stream stream = stream_read_to(&payload, G_MAXSIZE, METHOD_MIXED);
        g_autofree guint8 *room = g_malloc(stream.size);
        gboolean mixed = stream.method == METHOD_MIXED;
        Wire bytes = mixed ? stream.packed : stream_unpack(&stream, room);
        stream_put_packed(out, mixed ? METHOD_MIXED : METHOD_STORED, stream.size, bytes.at,
                          wire_left(&bytes));
    }
}

static void add_seeds(GPtrArray *seeds, const GByteArray *old, const GByteArray *new,
                      DeltaUses uses)
{
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip->smallest_uses & uses, ==, uses);
    for (guint i = 0; i < 2 * trip->segments->len; i++) {
        const DeltaSegment *segment = &g_array_index(trip->segments, DeltaSegment, i / 2);
        gsize size;
        const guint8 *payload = g_bytes_get_data(segment->payload, &size);
        GByteArray *seed = g_byte_array_new();
        wire_put_number(seed, segment->kind);
        wire_put_number(seed, segment->size);
        if (i % 2)
            put_stored(seed, wire_over(payload, size));
        else
            g_byte_array_append(seed, payload, (guint)size);
        g_ptr_array_add(seeds, g_byte_array_free_to_bytes(seed));
    }
}

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(GByteArray) edited = edited_copy(old_space(), 1, 10);
    g_autoptr(GByteArray) program = add_program(g_byte_array_new(), PROGRAM_ELF, 1, 60, 1);
    g_autoptr(GByteArray) both = make_space(1);
    g_autoptr(GByteArray) records = add_records(g_byte_array_new(), 1, RECORDS, 1);
    g_autoptr(GByteArray) calls = add_calls(g_byte_array_new(), 1, 1000);
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    add_seeds(seeds, old_space(), edited, 0);
    add_seeds(seeds, old_space(), program, USES_X86_64);
    add_seeds(seeds, old_space(), both, USES_CONTAINER | USES_DEFLATE);
    add_seeds(seeds, old_space(), records, USES_MIXING);
    add_seeds(seeds, nothing, calls, USES_X86_FILTER);
}

static gboolean read_checked(gpointer user, guint64 offset, void *buffer, gsize size,
                             GError **error)
{
    g_assert_true(range_fits(offset, size, old_space()->len));
    memcpy(buffer, old_space()->data + offset, size);
    return TRUE;
}

void fuzz_one(GBytes *input)
{
    Wire in = wire_over(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    DeltaInput old = {old_space()->len, read_checked};
    g_autoptr(GByteArray) output = g_byte_array_new();
    DeltaJob job = {.old = &old, .new = &old, .write = append_output, .user = output};
    job.kind = (guint)wire_number(&in);
    job.size = wire_number_to(&in, MAX_OUTPUT);
    job.payload = in.at;
    job.payload_size = wire_left(&in);

    g_autoptr(DeltaApplier) applier = delta_applier_new();
    g_autoptr(GError) error = NULL;
    if (delta_apply(applier, &job, &error))
        g_assert_cmpuint(output->len, ==, job.size);
    else
        g_assert_true(fail_is(error, FAIL_DAMAGED) && output->len <= job.size);
}
