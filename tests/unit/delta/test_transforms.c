#include "delta/apply.h"
#include "specimens.h"
#include "trip.h"

#include "delta/encode/stream.h"
#include "delta/kinds.h"
#include "delta/transform/container/proofs.h"
#include "delta/transform/exe/model.h"

#define FUNCTIONS 2000
#define CONTENTS_SIZE 400000

static const BundleStyle usual_style = {.block_size = 16384, .level = 12};

static void test_moved_addresses_are_predicted(void)
{
    for (ProgramFormat format = PROGRAM_PE; format <= PROGRAM_ELF; format++) {
        g_autoptr(GByteArray) old = add_program(g_byte_array_new(), format, 1, FUNCTIONS, 0);
        g_autoptr(GByteArray) new = add_program(g_byte_array_new(), format, 1, FUNCTIONS, 1);
        g_autoptr(Trip) predicted = trip_new(old, new);
        g_assert_cmpuint(trip_count_kind(predicted, KIND_X86_64), ==, 1);

        old->data[0] = new->data[0] = 0;
        g_autoptr(Trip) as_bytes = trip_new(old, new);
        g_assert_cmpuint(trip_count_kind(as_bytes, KIND_X86_64), ==, 0);
        g_assert_cmpuint(predicted->plain_size * (format == PROGRAM_PE ? 8 : 5), <,
                         as_bytes->plain_size);
    }
}

static ExeModel *model_of(const DeltaSegment *segment)
{
    Wire payload =
        wire_over(g_bytes_get_data(segment->payload, NULL), g_bytes_get_size(segment->payload));
    Stream header = stream_read(&payload, EXE_MAX_HEADER);
    g_autofree guint8 *room = g_malloc(header.size);
    return exe_model_parse(stream_unpack(&header, room), (guint32)segment->size);
}

static void test_the_tables_of_an_elf_file_are_predicted(void)
{
    g_autoptr(GByteArray) old = add_program(g_byte_array_new(), PROGRAM_ELF, 1, FUNCTIONS, 0);
    g_autoptr(GByteArray) new = add_program(g_byte_array_new(), PROGRAM_ELF, 1, FUNCTIONS, 1);
    g_autoptr(Trip) trip = trip_new(old, new);
    g_autoptr(ExeModel) model = model_of(&g_array_index(trip->segments, DeltaSegment, 0));
    const guint8 *masks = model->masks->data;
    const ExePair *pair = &g_array_index(model->pairs, ExePair, 0);

    ExeImage image;
    g_assert_true(exe_image_parse(new->data, EXE_HEAD_SIZE, new->len, &image));
    guint64 frames = image.table.offset + image.table.size, symbols = image.sections[2].offset;
    g_assert_cmpuint(pair->origin.address + pair->origin.shift, ==, image.table.address);
    g_assert_true(masks[image.table.offset / EXE_PAGE_SIZE + 1] & 1 << SITE_OFFSET);
    g_assert_true(masks[frames / EXE_PAGE_SIZE + 1] & 1 << SITE_FRAME);
    g_assert_true(masks[symbols / EXE_PAGE_SIZE + 1] & 1 << SITE_NAME);
}

/* The large one spans blocks, the noise ends a segment, and the new files come in reverse. */
static void test_programs_are_paired_by_content(void)
{
    const guint functions[] = {300, 24000, 0, 500};
    GByteArray *spaces[2] = {g_byte_array_new(), g_byte_array_new()};
    guint64 starts[2][G_N_ELEMENTS(functions)];
    DeltaInput inputs[2];
    for (guint version = 0; version < 2; version++) {
        for (guint i = 0; i < G_N_ELEMENTS(functions); i++) {
            guint file = version ? G_N_ELEMENTS(functions) - 1 - i : i;
            starts[version][i] = spaces[version]->len;
            if (functions[file])
                add_program(spaces[version], file % 2, file, functions[file], version);
            else
                add_noise(spaces[version], version, version ? 4000000 : 1);
        }
        inputs[version] = delta_input_over(spaces[version]->data, spaces[version]->len);
        inputs[version].starts = starts[version];
        inputs[version].start_count = G_N_ELEMENTS(functions);
    }
    g_autoptr(Trip) trip = trip_over(&inputs[0], &inputs[1]);
    g_assert_cmpuint(trip_count_kind(trip, KIND_X86_64), ==, 2);
    g_assert_cmpuint(trip->plain_size, <, 4000000 + 4 * 24800);
    g_byte_array_unref(spaces[0]);
    g_byte_array_unref(spaces[1]);
}

static void spoil(GByteArray *file, GRand *random, guint within)
{
    for (guint i = 0; i < 3; i++)
        file->data[g_rand_int(random) % within] = (guint8)g_rand_int(random);
}

static void test_malformed_programs_make_the_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint32 i = 0; i < 100; i++) {
        g_autoptr(GByteArray) old = add_program(g_byte_array_new(), i % 2, i, 100, 0);
        g_autoptr(GByteArray) clean = add_program(g_byte_array_new(), i % 2, i, 100, 1);
        g_autoptr(GByteArray) new = edited_copy(clean, i, i % 5);
        spoil(i % 4 < 2 ? old : new, random, i % 2 ? 232 : 472);
        trip_free(trip_new(old, new));
    }
}

static Trip *trip_between_bundles(BundleStyle style, gsize padding)
{
    g_autoptr(GByteArray) before = add_prose(g_byte_array_new(), 1, CONTENTS_SIZE);
    g_autoptr(GByteArray) after = edited_copy(before, 2, 20);
    g_autoptr(GByteArray) old =
        add_bundle(add_noise(g_byte_array_new(), 3, padding), before, style);
    g_autoptr(GByteArray) new = add_bundle(add_noise(g_byte_array_new(), 3, padding), after, style);
    return trip_new(add_noise(old, 4, padding), add_noise(new, 4, padding));
}

static void test_bundles_are_diffed_unpacked(void)
{
    for (guint i = 0; i < 8; i++) {
        BundleStyle style = {usual_style.block_size, i % 4 ? 12 : 0, (i & 1) != 0, (i & 2) != 0,
                             i >= 4};
        /* The last signature straddles two of the finder's reads. */
        g_autoptr(Trip) trip = trip_between_bundles(style, i == 7 ? (1 << 20) - 3 : i * 1001);
        g_assert_cmpuint(trip_count_kind(trip, KIND_CONTAINER), ==, 1);
        g_assert_cmpuint(trip->smallest_size, <, 1500);
        g_assert_cmpuint(trip->plain_size, >, 15000);
    }
}

static void test_bundles_of_another_compressor_are_diffed_as_bytes(void)
{
    g_autoptr(Trip) trip = trip_between_bundles((BundleStyle){usual_style.block_size, 3}, 0);
    g_assert_cmpuint(trip_count_kind(trip, KIND_CONTAINER), ==, 0);
    g_assert_cmpuint(trip->smallest_size, <=, trip->plain_size);
}

static void test_unchanged_blocks_are_not_packed_again(void)
{
    g_autoptr(GByteArray) before = add_prose(g_byte_array_new(), 1, CONTENTS_SIZE);
    g_autoptr(GByteArray) old = add_bundle(g_byte_array_new(), before, usual_style);
    g_autoptr(GByteArray) new = add_bundle(add_zeros(g_byte_array_new(), 9), before, usual_style);
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip_count_kind(trip, KIND_CONTAINER), ==, 0);
    g_assert_cmpuint(trip->plain_size, <, 100);
}

static void test_a_proof_stands_only_for_its_own_bytes_and_packing(void)
{
    guint8 plain[2000] = {0};
    const char space[] = "..proven..";
    DeltaInput input = delta_input_over(space, sizeof space);
    g_autoptr(DeltaProofs) proofs = delta_proofs_new();
    proofs_add(proofs, &input, &(Block){{2, 6}, sizeof plain, PACKING_LZ4HC_12}, plain);

    g_auto(Buffer) out = {0};
    gsize size = proofs_find(proofs, PACKING_LZ4HC_12, plain, sizeof plain, &out);
    g_assert_cmpmem(out.data, size, "proven", 6);
    g_assert_cmpuint(proofs_find(proofs, PACKING_LZ4, plain, sizeof plain, &out), ==, 0);
    plain[1999]++;
    g_assert_cmpuint(proofs_find(proofs, PACKING_LZ4HC_12, plain, sizeof plain, &out), ==, 0);
}

static void test_malformed_bundles_make_the_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const BundleStyle style = {.block_size = 8192};
    for (guint32 i = 0; i < 60; i++) {
        g_autoptr(GByteArray) before = add_prose(g_byte_array_new(), i, 60000);
        g_autoptr(GByteArray) after = edited_copy(before, i, 10);
        g_autoptr(GByteArray) old = add_bundle(g_byte_array_new(), before, style);
        g_autoptr(GByteArray) new = add_bundle(g_byte_array_new(), after, style);
        GByteArray *victim = i % 2 ? old : new;
        spoil(victim, random, i % 4 < 2 ? 140 : victim->len);
        trip_free(trip_new(old, new));
    }
}

static void test_uses_have_names(void)
{
    const char *const expected[] = {"x86-64",    "unityfs", "mixing", "x86-filter",
                                    "container", "deflate", NULL};
    g_auto(GStrv) names = delta_uses_names(2 * USES_DEFLATE - 1);
    g_assert_cmpstrv(names, expected);
    g_assert_null(delta_uses_names(0));
    g_assert_cmpuint(delta_uses_of_names(names), ==, 2 * USES_DEFLATE - 1);
    for (guint i = 0; names[i]; i++)
        g_assert_true(delta_transform_is_known(names[i]));
    g_assert_false(delta_transform_is_known("arm64"));
    g_assert_false(delta_kind_is_known(0) || delta_kind_is_known(KIND_CONTAINER + 1));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/exe/prediction", test_moved_addresses_are_predicted);
    g_test_add_func("/exe/elf-tables", test_the_tables_of_an_elf_file_are_predicted);
    g_test_add_func("/exe/pairing", test_programs_are_paired_by_content);
    g_test_add_func("/exe/malformed", test_malformed_programs_make_the_round_trip);
    g_test_add_func("/unity/unpacked", test_bundles_are_diffed_unpacked);
    g_test_add_func("/unity/foreign", test_bundles_of_another_compressor_are_diffed_as_bytes);
    g_test_add_func("/unity/unchanged", test_unchanged_blocks_are_not_packed_again);
    g_test_add_func("/unity/proofs", test_a_proof_stands_only_for_its_own_bytes_and_packing);
    g_test_add_func("/unity/malformed", test_malformed_bundles_make_the_round_trip);
    g_test_add_func("/kinds/names", test_uses_have_names);
    return g_test_run();
}
