#include "delta/apply.h"
#include "specimens.h"
#include "trip.h"

#include "delta/encode/edits_format.h"
#include "delta/encode/x86_filter.h"
#include "delta/kinds.h"
#include "delta/mix/changes.h"

static void test_the_range_coder_keeps_any_bit_at_any_odds(void)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    for (guint decoding = 0; decoding < 2; decoding++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        RangeCoder coder =
            decoding ? range_decoder(wire_over(packed->data, packed->len)) : range_encoder(packed);
        for (guint i = 0; i < 300000; i++) {
            const guint32 odds[] = {1, PROBABILITY_ONE - 1,
                                    (guint32)g_rand_int_range(random, 1, PROBABILITY_ONE)};
            guint bit = g_rand_int(random) % 2;
            g_assert_cmpuint(range_code(&coder, odds[g_rand_int(random) % 3], decoding ? 0 : bit),
                             ==, bit);
        }
        g_assert_true(range_coder_finish(&coder));
    }
}

/* Codes `new` over `old`, in two blocks, and checks the way back. */
static GByteArray *mix(const GByteArray *old, const GByteArray *new, const GArray *matches,
                       guint32 changes)
{
    GByteArray *packed = g_byte_array_new();
    for (guint decoding = 0; decoding < 2; decoding++) {
        RangeCoder range =
            decoding ? range_decoder(wire_over(packed->data, packed->len)) : range_encoder(packed);
        g_auto(Buffer) memory = {0};
        g_autoptr(ChangeCoder) coder = change_coder_new(&range, changes, &memory);
        g_autofree guint8 *block = g_memdup2(old->data, old->len);
        guint32 half = old->len / 2;
        g_assert_true(
            change_coder_run(coder, matches, 0, half, block, decoding ? NULL : new->data));
        g_assert_true(change_coder_run(coder, matches, half, old->len - half, block + half,
                                       decoding ? NULL : new->data + half));
        g_assert_true(range_coder_finish(&range));
        g_assert_cmpmem(block, old->len, new->data, new->len);
    }
    return packed;
}

static void test_changes_of_any_density_make_the_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint32 seed = 0; seed < 60; seed++) {
        guint32 size = 1 + g_rand_int(random) % 20000, spacing = 1u << seed % 14;
        g_autoptr(GByteArray) old =
            (seed % 3 ? add_prose : add_noise)(g_byte_array_new(), seed, size);
        g_autoptr(GByteArray) new = g_byte_array_append(g_byte_array_new(), old->data, size);
        g_autoptr(GArray) matches = matches_new();
        for (guint32 at = seed % 2; at < size; at += g_rand_int(random) % 3) {
            guint32 length = 1 + g_rand_int(random) % (seed % 5 ? size : 9);
            Match match = {.at = at, .size = MIN(length, size - at)};
            g_array_append_val(matches, match);
            for (; at < match_end(&match); at++)
                new->data[at] ^= g_rand_int(random) % spacing ? 0 : (guint8)g_rand_int(random);
        }
        g_byte_array_unref(mix(old, new, matches, size / spacing));
    }
}

/* Every platform and every later version must code these bytes alike. */
static void test_mixing_never_changes(void)
{
    GByteArray *files[2];
    for (guint version = 0; version < 2; version++) {
        files[version] =
            add_records(add_noise(g_byte_array_new(), version, 3000), 1, 20000, version);
        add_records(add_prose(files[version], 1, 30000), 2, 100, 3 * version);
    }
    g_autoptr(GArray) matches =
        g_array_append_vals(matches_new(), &(Match){.size = files[0]->len}, 1);
    g_autoptr(GByteArray) packed = mix(files[0], files[1], matches, 1u << 20);
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, packed->data, packed->len);
    g_assert_cmpstr(hash, ==, "a1cf7f42be520b44fa587c5c7aa8a74401641a71285f028661eb3c9c48f49e90");
    g_byte_array_unref(files[0]);
    g_byte_array_unref(files[1]);
}

static Trip *trip_between_records(guint count, gsize padding)
{
    g_autoptr(GByteArray) old = add_records(add_noise(g_byte_array_new(), 2, padding), 1, count, 0);
    g_autoptr(GByteArray) new = add_records(add_noise(g_byte_array_new(), 2, padding), 1, count, 1);
    return trip_new(old, new);
}

/* The records lie on both sides of the end of a block. */
static void test_changes_that_old_bytes_tell_are_mixed(void)
{
    g_autoptr(Trip) trip = trip_between_records(40000, EDITS_BLOCK - 100001);
    g_assert_cmpuint(trip->smallest_uses, ==, USES_MIXING);
    g_assert_cmpuint(trip->smallest_size * 2, <, trip->plain_size);
    const DeltaSegment *plain = (const DeltaSegment *)trip->segments->data, *mixed = plain + 1;
    g_assert_cmpuint(mixed->kind, ==, KIND_CODED_EDITS);
    g_assert_cmpuint(mixed->work, >, 3 * plain->work);
}

static void test_few_changes_are_not_mixed(void)
{
    g_autoptr(Trip) trip = trip_between_records(1000, 0);
    g_assert_cmpuint(trip->segments->len, ==, 1);
}

static void test_mixed_changes_must_be_whole_and_of_a_coded_kind(void)
{
    g_autoptr(Trip) trip = trip_between_records(10000, 0);
    const DeltaSegment *mixed = &g_array_index(trip->segments, DeltaSegment, 1);
    g_autoptr(GByteArray) old = add_records(g_byte_array_new(), 1, 10000, 0);
    DeltaInput input = delta_input_over(old->data, old->len);
    g_autoptr(DeltaApplier) applier = delta_applier_new();
    for (gint extra = -1; extra <= 1; extra++) {
        Wire wire =
            wire_over(g_bytes_get_data(mixed->payload, NULL), g_bytes_get_size(mixed->payload));
        g_autoptr(GByteArray) payload = g_byte_array_new();
        while (wire_left(&wire)) {
            Stream stream = stream_read_to(&wire, G_MAXSIZE, METHOD_MIXED);
            gsize size =
                wire_left(&stream.packed) + (gsize)(stream.method == METHOD_MIXED ? extra : 0);
            stream_put_packed(payload, stream.method, stream.size, stream.packed.at, size);
        }
        g_autoptr(GByteArray) output = g_byte_array_new();
        DeltaJob job = {extra ? KIND_CODED_EDITS : KIND_EDITS,
                        mixed->size,
                        payload->data,
                        payload->len,
                        &input,
                        .write = append_output,
                        .user = output};
        g_autoptr(GError) error = NULL;
        g_assert_false(delta_apply(applier, &job, &error));
        g_assert_true(fail_is(error, FAIL_DAMAGED));
    }
}

static void test_the_filter_is_undone_on_any_bytes(void)
{
    const guint8 alphabet[] = {0xe8, 0xff, 0x15, 0x25, 0x8b, 0x05, 0, 0x07, 0x08, 0xf7, 0xf8};
    for (guint32 size = 1; size < 2000; size++) {
        g_autoptr(GByteArray) bytes = add_noise(g_byte_array_new(), size, size);
        for (guint i = 0; i < size; i++)
            bytes->data[i] = alphabet[bytes->data[i] % sizeof alphabet];
        g_autofree guint8 *copy = g_memdup2(bytes->data, size);
        x86_filter_encode(copy, size);
        x86_filter_decode(copy, size);
        g_assert_cmpmem(copy, size, bytes->data, size);
    }
}

/* A call, an indirect call, a load from before the start, a far call, and a jump that it leaves. */
static void test_the_filter_never_changes(void)
{
    guint8 code[] = "\xe8\x10\0\0\0"
                    "\xff\x15\x0a\0\0\0"
                    "\x48\x8b\x0d\xf0\xff\xff\xff"
                    "\xe8\0\0\0\x08"
                    "\xe9\1\0\0\0";
    const guint8 filtered[] = "\xe8\x11\0\0\0"
                              "\xff\x15\x11\0\0\0"
                              "\x48\x8b\x0d\xfe\xff\xff\xff"
                              "\xe8\0\0\0\x08"
                              "\xe9\1\0\0\0";
    x86_filter_encode(code, sizeof code);
    g_assert_cmpmem(code, sizeof code, filtered, sizeof filtered);
}

static void test_new_code_is_filtered_where_launchers_know_how(void)
{
    g_autoptr(GByteArray) old = g_byte_array_new();
    g_autoptr(GByteArray) code = add_calls(g_byte_array_new(), 1, 20000);
    g_autoptr(Trip) from_nothing = trip_new(old, code);
    g_assert_cmpuint(from_nothing->plain_uses, ==, USES_X86_FILTER);
    g_assert_cmpuint(from_nothing->segments->len, ==, 1);

    g_autoptr(GByteArray) prose = add_prose(g_byte_array_new(), 1, 100000);
    g_autoptr(Trip) no_code = trip_new(old, prose);
    g_assert_cmpuint(no_code->smallest_uses, ==, 0);

    g_autoptr(Trip) update = trip_new(prose, code);
    g_assert_cmpuint(update->smallest_size, ==, from_nothing->plain_size);
    g_assert_cmpuint(update->smallest_size * 3, <, update->plain_size * 2);
}

/* Also checks the round trip. */
static guint packed_size(const GByteArray *plain, StreamMatter matter, gboolean hasty)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    stream_put(packed, plain, matter, hasty);
    Wire wire = wire_over(packed->data, packed->len);
    Stream stream = stream_read_to(&wire, plain->len, METHOD_X86_LZMA2);
    g_autofree guint8 *room = g_malloc(stream_room(&stream));
    Wire unpacked = stream_unpack(&stream, room);
    g_assert_cmpmem(unpacked.at, wire_left(&unpacked), plain->data, plain->len);
    return packed->len;
}

static void test_tables_of_numbers_are_packed_by_position(void)
{
    g_autoptr(GByteArray) table = add_noise(g_byte_array_new(), 1, 100000);
    for (guint at = 0; at < table->len; at += 4)
        store_le32(table->data + at, load_le32(table->data + at) & 0x000f1fff);
    guint blind = packed_size(table, MATTER_NUMBERS, FALSE);
    g_assert_cmpuint(packed_size(table, MATTER_BYTES, FALSE), <, blind - blind / 50);

    g_autoptr(GByteArray) prose = add_prose(g_byte_array_new(), 1, 100000);
    g_assert_cmpuint(packed_size(prose, MATTER_BYTES, FALSE), ==,
                     packed_size(prose, MATTER_NUMBERS, FALSE));
}

static void test_haste_costs_little_and_only_in_long_streams(void)
{
    g_autoptr(GByteArray) bytes = add_prose(g_byte_array_new(), 1, 100000);
    g_assert_cmpuint(packed_size(bytes, MATTER_BYTES, TRUE), ==,
                     packed_size(bytes, MATTER_BYTES, FALSE));
    add_prose(bytes, 2, 200000);
    /* More and more noise takes it to another kind of search. */
    for (guint32 noise = 0; noise <= 600000; noise += 300000) {
        guint usual = packed_size(bytes, MATTER_BYTES, FALSE),
              hasty = packed_size(bytes, MATTER_BYTES, TRUE);
        g_assert_cmpuint(hasty, >, usual);
        g_assert_cmpuint(hasty, <, usual + usual / 4);
        add_noise(bytes, noise, 300000);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/range/round-trip", test_the_range_coder_keeps_any_bit_at_any_odds);
    g_test_add_func("/mixing/round-trip", test_changes_of_any_density_make_the_round_trip);
    g_test_add_func("/mixing/frozen", test_mixing_never_changes);
    g_test_add_func("/mixing/smaller", test_changes_that_old_bytes_tell_are_mixed);
    g_test_add_func("/mixing/few", test_few_changes_are_not_mixed);
    g_test_add_func("/mixing/refused", test_mixed_changes_must_be_whole_and_of_a_coded_kind);
    g_test_add_func("/stream/aligned", test_tables_of_numbers_are_packed_by_position);
    g_test_add_func("/stream/hasty", test_haste_costs_little_and_only_in_long_streams);
    g_test_add_func("/filter/round-trip", test_the_filter_is_undone_on_any_bytes);
    g_test_add_func("/filter/frozen", test_the_filter_never_changes);
    g_test_add_func("/filter/code", test_new_code_is_filtered_where_launchers_know_how);
    return g_test_run();
}
