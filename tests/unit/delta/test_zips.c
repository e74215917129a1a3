#include "specimens.h"
#include "trip.h"

#include "delta/kinds.h"
#include "delta/transform/container/find.h"
#include "delta/transform/container/parts.h"

#define MIB (1u << 20)

static GByteArray *zip_of_prose(ZipStyle style, guint edits)
{
    GByteArray *zip = add_noise(g_byte_array_new(), 1, 77);
    for (guint32 entry = 0; entry < 4; entry++) {
        g_autoptr(GByteArray) prose = add_prose(g_byte_array_new(), entry, 40000);
        g_autoptr(GByteArray) contents = edited_copy(prose, entry, entry ? edits : 0);
        add_zip_entry(zip, contents, style);
    }
    return zip;
}

static Trip *trip_between_zips(ZipStyle old_style, ZipStyle new_style)
{
    g_autoptr(GByteArray) old = zip_of_prose(old_style, 0);
    g_autoptr(GByteArray) new = zip_of_prose(new_style, 5);
    return trip_new(old, new);
}

static void test_entries_of_every_level_are_diffed_inflated(void)
{
    for (int level = 1; level <= 9; level++) {
        ZipStyle style = {level, .sizes_follow = level % 2};
        g_autoptr(Trip) trip = trip_between_zips(style, style);
        g_assert_cmpuint(trip->smallest_uses, ==, USES_CONTAINER | USES_DEFLATE);
        g_assert_cmpuint(trip->smallest_size, <, 700);
        g_assert_cmpuint(trip->plain_size, >, 15000);
    }
}

static void test_only_new_entries_need_be_of_zlib(void)
{
    const ZipStyle ours = {6}, foreign = {6, .foreign = TRUE};
    g_autoptr(Trip) from_foreign = trip_between_zips(foreign, ours);
    g_assert_cmpuint(from_foreign->smallest_size, <, 700);
    g_autoptr(Trip) to_foreign = trip_between_zips(ours, foreign);
    g_assert_cmpuint(to_foreign->smallest_uses, ==, 0);
}

static void test_a_program_in_a_zip_is_predicted(void)
{
    GByteArray *zips[2];
    for (guint version = 0; version < 2; version++) {
        g_autoptr(GByteArray) program =
            add_program(g_byte_array_new(), PROGRAM_PE, 1, 2000, version);
        zips[version] = add_zip_entry(zip_of_prose((ZipStyle){6}, 0), program, (ZipStyle){6});
    }
    g_autoptr(Trip) trip = trip_new(zips[0], zips[1]);
    g_assert_true(trip->smallest_uses & USES_X86_64);
    g_assert_cmpuint(trip->smallest_size * 10, <, trip->plain_size);
    g_byte_array_unref(zips[0]);
    g_byte_array_unref(zips[1]);
}

/* Packed, the entry is longer than a plain segment. */
static void test_a_long_entry_is_one_segment(void)
{
    g_autoptr(GByteArray) before =
        add_prose(add_noise(g_byte_array_new(), 1, (gsize)4 * MIB), 1, MIB / 2);
    g_autoptr(GByteArray) after = edited_copy(before, 1, 30);
    g_autoptr(GByteArray) old = add_zip_entry(g_byte_array_new(), before, (ZipStyle){1});
    g_autoptr(GByteArray) new = add_zip_entry(g_byte_array_new(), after, (ZipStyle){1});
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip_count_kind(trip, KIND_CONTAINER), ==, 1);
    g_assert_cmpuint(trip->smallest_size, <, 3000);

    g_autoptr(Trip) from_nothing = trip_new(g_byte_array_set_size(old, 0), new);
    g_assert_cmpuint(trip_count_kind(from_nothing, KIND_EDITS), >=, 2);
    g_assert_cmpuint(trip_count_kind(from_nothing, KIND_CONTAINER), ==, 1);
}

static void test_an_entry_too_heavy_for_a_player_stays_packed(void)
{
    g_autoptr(GByteArray) contents =
        add_zeros(add_noise(g_byte_array_new(), 1, 9999), (gsize)7 * MIB);
    g_autoptr(GByteArray) old = g_byte_array_new();
    g_autoptr(GByteArray) new = add_zip_entry(g_byte_array_new(), contents, (ZipStyle){1});
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_false(trip->smallest_uses & USES_DEFLATE);
}

static void test_a_long_entry_reads_in_any_order(void)
{
    g_autoptr(GByteArray) contents = add_prose(g_byte_array_new(), 1, 3 * MIB + 5);
    g_autoptr(GByteArray) zip = add_zip_entry(g_byte_array_new(), contents, (ZipStyle){1, TRUE});
    DeltaInput real = delta_input_over(zip->data, zip->len);
    g_autoptr(GArray) blocks = container_find_blocks(&real, NULL, NULL);
    const Block *block = (const Block *)blocks->data;
    g_assert_cmpuint(block->plain_size, ==, contents->len);

    g_autoptr(GArray) parts = parts_new();
    for (guint64 copy = 0; copy < 2; copy++)
        g_array_append_vals(
            parts, &(Part){{copy * contents->len, contents->len}, block->stored, block->packing},
            1);
    g_autoptr(PartReader) reader = part_reader_new(&real, parts);
    DeltaInput input = part_reader_input(reader);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree guint8 *bytes = g_malloc(MIB);
    for (guint i = 0; i < 30; i++) {
        guint32 at = g_rand_int(random) % contents->len,
                size = MIN(contents->len - at, i % 3 ? 99 : MIB);
        g_assert_true(input.read(input.user, at + i % 2 * contents->len, bytes, size, NULL));
        g_assert_cmpmem(bytes, size, contents->data + at, size);
    }
}

static void test_malformed_zips_make_the_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 24; i++) {
        ZipStyle style = {1, .sizes_follow = i % 3 == 0};
        g_autoptr(GByteArray) old = zip_of_prose(style, 0);
        g_autoptr(GByteArray) new = zip_of_prose(style, 5);
        GByteArray *victim = i % 2 ? old : new;
        victim->data[77 + g_rand_int(random) % (i % 4 < 2 ? 30 : victim->len - 77)] ^= 0x44;
        g_byte_array_set_size(victim, victim->len - i % 5 * 1000);
        trip_free(trip_new(old, new));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/zip/levels", test_entries_of_every_level_are_diffed_inflated);
    g_test_add_func("/zip/foreign", test_only_new_entries_need_be_of_zlib);
    g_test_add_func("/zip/program", test_a_program_in_a_zip_is_predicted);
    g_test_add_func("/zip/long", test_a_long_entry_is_one_segment);
    g_test_add_func("/zip/heavy", test_an_entry_too_heavy_for_a_player_stays_packed);
    g_test_add_func("/zip/any-order", test_a_long_entry_reads_in_any_order);
    g_test_add_func("/zip/malformed", test_malformed_zips_make_the_round_trip);
    return g_test_run();
}
