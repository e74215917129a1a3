#include "term/bar.h"
#include "term/text.h"

static void test_harmless(void)
{
    /* ESC, BEL, a lone CR, the one-byte CSI, a right-to-left override, and a byte that is no text.
     */
    const char bytes[] = {'\033', '[',    '\a',   '\r',   '\302', '\233',
                          '\342', '\200', '\256', '\377', 0};
    g_autofree char *steering = text_harmless(bytes);
    g_assert_cmpstr(steering, ==, "�[�����");

    g_autofree char *plain = text_harmless("Версия 1\r\n\tи 2\n");
    g_assert_cmpstr(plain, ==, "Версия 1\n\tи 2\n");
}

static void test_wrap_counts_letters(void)
{
    g_autoptr(GString) out = g_string_new("> ");
    text_wrap(out, "раз два три четыре\n\nпять", 2, 13);
    g_assert_cmpstr(out->str, ==, "> раз два три\n  четыре\n\n  пять\n");
}

static void test_bar(void)
{
    ProgressSnapshot half = {PHASE_DOWNLOAD, 5500000, 11000000, 2500000, 45, -1};
    g_autofree char *bar = bar_for_terminal(&half, 99);
    g_assert_cmpstr(bar, ==,
                    "Downloading ██████████░░░░░░░░░░ 50%  2.5 MB/s  45 s left  5.5 MB of 11.0 MB");
    for (guint width = 0; width < 100; width++) {
        g_autofree char *fitted = bar_for_terminal(&half, width);
        g_assert_true(g_utf8_validate(fitted, -1, NULL));
        g_assert_cmpuint(text_width(fitted), <=, width);
    }

    g_autofree char *line = bar_for_log(&half);
    g_assert_cmpstr(line, ==, "Downloading 50%  5.5 MB of 11.0 MB  2.5 MB/s  45 s left");

    half.retry_in = 10;
    g_autofree char *waiting = bar_for_terminal(&half, 79);
    g_assert_cmpstr(waiting, ==, "No connection. Trying again in 10 s.");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/harmless", test_harmless);
    g_test_add_func("/text/wrap-counts-letters", test_wrap_counts_letters);
    g_test_add_func("/text/bar", test_bar);
    return g_test_run();
}
