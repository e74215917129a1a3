#include "base/wire.h"

static void test_numbers_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        guint64 number = ((guint64)g_rand_int(random) << 32 | g_rand_int(random)) >> (round % 64);
        g_autoptr(GByteArray) out = g_byte_array_new();
        wire_put_number(out, number);
        wire_put_signed(out, (gint64)~number);

        Wire wire = wire_over(out->data, out->len);
        g_assert_cmpuint(wire_number(&wire), ==, number);
        g_assert_cmpint(wire_signed(&wire), ==, (gint64)~number);
        g_assert_false(wire.bad);
        g_assert_cmpuint(wire_left(&wire), ==, 0);
    }
}

static void test_bad_input_sticks(void)
{
    Wire too_wide = wire_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02\x05", 11);
    g_assert_cmpuint(wire_number(&too_wide), ==, 0);
    g_assert_cmpuint(wire_number(&too_wide), ==, 0);
    g_assert_true(too_wide.bad);

    Wire too_large = wire_over("\x09", 1);
    g_assert_cmpuint(wire_number_to(&too_large, 8), ==, 0);
    g_assert_true(too_large.bad);

    Wire cut_short = wire_over("\x03xy", 3);
    g_assert_true(wire_block(&cut_short).bad);
    g_assert_null(wire_bytes(&cut_short, 0));
}

static void test_ranges_do_not_overflow(void)
{
    g_assert_true(range_fits(10, 0, 10));
    g_assert_false(range_fits(11, 0, 10));
    g_assert_false(range_fits(2, G_MAXUINT64, 10));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wire/numbers", test_numbers_round_trip);
    g_test_add_func("/wire/bad-input", test_bad_input_sticks);
    g_test_add_func("/wire/ranges", test_ranges_do_not_overflow);
    return g_test_run();
}
