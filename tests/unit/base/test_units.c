#include "base/units.h"

static void assert_text(UnitsText actual, const char *expected)
{
    g_assert_cmpstr(actual.text, ==, expected);
}

static void test_sizes(void)
{
    assert_text(units_size(999), "999 B");
    assert_text(units_size(1000), "1.0 kB");
    assert_text(units_size(7650000), "7.7 MB");
    assert_text(units_size(99960000), "100 MB");
    assert_text(units_size(999600000), "1.0 GB");
    assert_text(units_speed(1500), "1.5 kB/s");
}

static void test_times(void)
{
    assert_text(units_duration(-3), "0 s");
    assert_text(units_duration(59), "59 s");
    assert_text(units_duration(3590), "1 h 0 min");
    assert_text(units_duration(259200), "3 days");
    assert_text(units_iso(1798221600), "2026-12-25T18:00:00Z");
    assert_text(units_iso(G_MAXINT64), "9999-12-30T00:00:00Z");
}

static void test_parse_size(void)
{
    static const struct {
        const char *text;
        guint64 bytes;
    } good[] = {{"0", 0}, {"500k", 500000}, {"1.5M", 1500000}, {"5 GB", 5000000000}, {"12b", 12}};
    static const char *const bad[] = {"", "-1", "fast", "1e9", "0x10", "1,5M", "5 MiB", "9999999T"};

    guint64 bytes = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_assert_true(units_parse_size(good[i].text, &bytes));
        g_assert_cmpuint(bytes, ==, good[i].bytes);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(units_parse_size(bad[i], &bytes));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/sizes", test_sizes);
    g_test_add_func("/units/times", test_times);
    g_test_add_func("/units/parse-size", test_parse_size);
    return g_test_run();
}
