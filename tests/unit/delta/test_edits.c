#include "delta/apply.h"
#include "delta/bsdiff40/apply.h"
#include "delta/bsdiff40/make.h"
#include "delta/make.h"
#include "specimens.h"
#include "trip.h"

#include "delta/kinds.h"
#include "delta/match/scanner.h"

#define MIB ((gsize)1 << 20)

static GByteArray *random_file(GRand *random)
{
    GByteArray *file = g_byte_array_new();
    for (gint pieces = g_rand_int_range(random, 0, 5); pieces; pieces--) {
        gsize size = g_rand_int(random) % (1u << g_rand_int_range(random, 1, 16));
        guint kind = g_rand_int(random) % 3;
        if (kind == 2)
            add_zeros(file, size);
        else
            (kind ? add_noise : add_prose)(file, g_rand_int(random) % 4, size);
    }
    return file;
}

static void check_bsdiff40(const GByteArray *old, const GByteArray *new)
{
    DeltaInput old_input = delta_input_over(old->data, old->len);
    DeltaInput new_input = delta_input_over(new->data, new->len);
    g_autoptr(GByteArray) patch = g_byte_array_new();
    g_autoptr(GByteArray) output = g_byte_array_new();
    g_assert_true(bsdiff40_make(&old_input, &new_input, append_output, patch, NULL, NULL));
    DeltaInput patch_input = delta_input_over(patch->data, patch->len);
    g_assert_true(bsdiff40_apply(&old_input, &patch_input, append_output, output, NULL, NULL));
    g_assert_cmpmem(output->data, output->len, new->data, new->len);
}

static void test_any_pair_makes_the_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint32 i = 0; i < 120; i++) {
        g_autoptr(GByteArray) old = random_file(random);
        g_autoptr(GByteArray) new = i % 3 ? edited_copy(old, i, i) : random_file(random);
        trip_free(trip_new(old, new));
        check_bsdiff40(old, new);
    }
}

static void test_a_patch_costs_about_its_edits(void)
{
    g_autoptr(GByteArray) old = add_noise(g_byte_array_new(), 1, 9 * MIB);
    g_autoptr(GByteArray) new = edited_copy(old, 2, 400);
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip->plain_size, <, (gsize)400 * 14);
    check_bsdiff40(old, new);
}

static void test_numbers_that_all_grew_alike_cost_little(void)
{
    g_autoptr(GByteArray) old = add_noise(g_byte_array_new(), 1, 3 * MIB);
    g_autoptr(GByteArray) new = add_noise(g_byte_array_new(), 1, 3 * MIB);
    for (guint at = 0; at < new->len; at += 32)
        store_le32(new->data + at, load_le32(new->data + at) + 0x1290);
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip->plain_size, <, 2000);
}

static void test_zeros_and_repeated_pages_cost_little(void)
{
    g_autoptr(GByteArray) zeros = add_zeros(g_byte_array_new(), 6 * MIB);
    g_autoptr(GByteArray) pages = g_byte_array_new();
    while (pages->len < 6 * MIB)
        add_noise(pages, 1, 4096);
    const GByteArray *files[] = {zeros, pages};
    for (guint i = 0; i < 4; i++) {
        g_autoptr(GByteArray) new = edited_copy(files[i % 2], i, 10);
        g_autoptr(Trip) trip = trip_new(files[i / 2], new);
        g_assert_cmpuint(trip->plain_size, <, 12000);
    }
}

static void test_poor_matches_do_not_make_it_larger(void)
{
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    g_autoptr(GByteArray) old = add_prose(g_byte_array_new(), 1, 2 * MIB);
    g_autoptr(GByteArray) new = add_prose(g_byte_array_new(), 2, MIB / 4);
    g_autoptr(Trip) alone = trip_new(nothing, new);
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip->plain_size, <=, alone->plain_size);
}

static void test_filler_is_not_pieced_together(void)
{
    g_autoptr(GByteArray) old = g_byte_array_new();
    for (guint32 i = 0; i < 100; i++)
        add_zeros(add_noise(old, i, 50), i);
    g_autoptr(GByteArray) new = add_zeros(g_byte_array_new(), MIB);
    DeltaInput old_input = delta_input_over(old->data, old->len);
    DeltaInput new_input = delta_input_over(new->data, new->len);
    g_autoptr(Scanner) scanner = scanner_new(&old_input, &new_input, NULL, NULL);
    g_assert_cmpuint(scanner_window(scanner, 0, new->len, NULL)->matches->len, <, 30);
    trip_free(trip_new(old, new));
}

static void test_new_content_travels_once(void)
{
    g_autoptr(GByteArray) old = add_prose(g_byte_array_new(), 1, 1000);
    g_autoptr(GByteArray) new = add_noise(g_byte_array_new(), 2, 5 * MIB);
    add_noise(add_prose(new, 3, 777), 2, 5 * MIB);
    add_noise(add_prose(new, 4, 55), 2, MIB);
    for (gsize at = 6 * MIB; at < 8 * MIB; at += 5000)
        new->data[at]++;
    g_autoptr(Trip) trip = trip_new(old, new);
    g_assert_cmpuint(trip_count_kind(trip, KIND_REPEAT), >, 0);
    g_assert_cmpuint(trip->plain_size, <, 5 * MIB + 30000);
}

/* 4 GiB of zeros and then a file, without the memory. */
#define HOLE ((guint64)1 << 32)

static gboolean read_after_hole(gpointer user, guint64 offset, void *buffer, gsize size,
                                GError **error)
{
    const GByteArray *file = user;
    gsize zeros = offset < HOLE ? MIN(size, HOLE - offset) : 0;
    memset(buffer, 0, zeros);
    if (zeros < size)
        memcpy((guint8 *)buffer + zeros, file->data + (offset + zeros - HOLE), size - zeros);
    return TRUE;
}

static void test_content_is_found_far_into_a_huge_space(void)
{
    g_autoptr(GByteArray) file = add_noise(g_byte_array_new(), 1, 2 * MIB);
    g_autoptr(GByteArray) new = edited_copy(file, 2, 50);
    DeltaInput old_input = {HOLE + file->len, read_after_hole, file};
    DeltaInput new_input = delta_input_over(new->data, new->len);
    g_autoptr(Trip) trip = trip_over(&old_input, &new_input);
    g_assert_cmpuint(trip->plain_size, <, 1000);
}

static gboolean refuse_read(gpointer user, guint64 offset, void *buffer, gsize size, GError **error)
{
    /* Each read fails in its turn. */
    if (g_atomic_int_dec_and_test((gint *)user))
        return fail(error, FAIL_DISK, "unreadable");
    memset(buffer, 1, size);
    return TRUE;
}

static gboolean ignore(gpointer user, const DeltaSegment *segment, GError **error)
{
    return TRUE;
}

static void test_errors_and_a_cancel_stop_it(void)
{
    gint countdown = 0;
    DeltaInput input = {5000, refuse_read, &countdown};
    for (gint turn = 1; countdown <= 0; turn++) {
        countdown = turn;
        g_autoptr(GError) error = NULL;
        gboolean done =
            delta_make(&input, &input, DELTA_BOTH_VARIANTS, NULL, ignore, NULL, NULL, &error);
        g_assert_true(countdown > 0 ? done : !done && fail_is(error, FAIL_DISK));
    }

    g_autoptr(Progress) progress = progress_new();
    g_autoptr(GError) error = NULL;
    progress_cancel(progress);
    countdown = 0;
    g_assert_false(
        delta_make(&input, &input, DELTA_PLAIN_ONLY, NULL, ignore, NULL, progress, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_CANCELLED);
}

static void check_refused(DeltaApplier *applier, DeltaJob job)
{
    g_autoptr(GByteArray) output = g_byte_array_new();
    g_autoptr(GError) error = NULL;
    job.write = append_output;
    job.user = output;
    g_assert_false(delta_apply(applier, &job, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_DAMAGED);
}

static void test_a_payload_that_does_not_fit_is_refused(void)
{
    g_autoptr(GByteArray) old = add_prose(g_byte_array_new(), 1, 20000);
    g_autoptr(GByteArray) new = edited_copy(old, 2, 30);
    g_autoptr(Trip) trip = trip_new(old, new);
    gsize size;
    const guint8 *payload =
        g_bytes_get_data(g_array_index(trip->segments, DeltaSegment, 0).payload, &size);
    DeltaInput input = delta_input_over(old->data, old->len);
    DeltaInput half = delta_input_over(old->data, old->len / 2);

    g_autoptr(DeltaApplier) applier = delta_applier_new();
    for (gsize cut = 0; cut < size; cut++)
        check_refused(applier, (DeltaJob){KIND_EDITS, new->len, payload, cut, &input});
    check_refused(applier, (DeltaJob){KIND_EDITS, new->len + 1, payload, size, &input});
    check_refused(applier, (DeltaJob){KIND_EDITS, new->len - 1, payload, size, &input});
    check_refused(applier, (DeltaJob){KIND_EDITS, new->len + HOLE, payload, size, &input});
    check_refused(applier, (DeltaJob){KIND_EDITS, new->len, payload, size, &half});
    check_refused(applier, (DeltaJob){0, new->len, payload, size, &input});
    check_refused(applier, (DeltaJob){99, new->len, payload, size, &input});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/edits/round-trip", test_any_pair_makes_the_round_trip);
    g_test_add_func("/edits/cost", test_a_patch_costs_about_its_edits);
    g_test_add_func("/edits/carry", test_numbers_that_all_grew_alike_cost_little);
    g_test_add_func("/edits/periodic", test_zeros_and_repeated_pages_cost_little);
    g_test_add_func("/edits/thinning", test_poor_matches_do_not_make_it_larger);
    g_test_add_func("/edits/filler", test_filler_is_not_pieced_together);
    g_test_add_func("/edits/repeats", test_new_content_travels_once);
    g_test_add_func("/edits/huge", test_content_is_found_far_into_a_huge_space);
    g_test_add_func("/edits/errors", test_errors_and_a_cancel_stop_it);
    g_test_add_func("/edits/refusals", test_a_payload_that_does_not_fit_is_refused);
    return g_test_run();
}
