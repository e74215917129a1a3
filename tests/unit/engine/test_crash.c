#include "engine/exit_code.h"
#include "engine/play/token_prints.h"
#include "format/names.h"
#include "platform/system.h"

#include <string.h>

#define SEEDS 200

static char *random_token(GRand *dice, int length)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *token = g_malloc0((gsize)length + 1);
    for (int i = 0; i < length; i++)
        token[i] = letters[g_rand_int_range(dice, 0, sizeof letters - 1)];
    return token;
}

static void assert_hidden(const GString *prints, const char *secret, const char *expected)
{
    g_autofree char *text = g_strdup_printf("Ёж: token=%s&next 1", secret);
    g_autofree char *safe = token_prints_hide(prints->str, text);
    g_autofree char *wanted = g_strdup_printf("Ёж: token=%s&next 1", expected);
    g_assert_cmpstr(safe, ==, wanted);
}

static void test_tokens_are_hidden(void)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        int length = g_rand_int_range(dice, 6, 200);
        g_autofree char *token = random_token(dice, length);
        g_autofree char *renewed = random_token(dice, 40);
        g_autofree char *stranger = random_token(dice, 40);
        g_autofree char *escaped = g_uri_escape_string(token, NULL, FALSE);
        g_autoptr(GString) prints = g_string_new(NULL);
        token_prints_add(prints, token);
        token_prints_add(prints, renewed);
        g_assert_null(strstr(prints->str, token));

        assert_hidden(prints, token, "[hidden]");
        assert_hidden(prints, renewed, "[hidden]");
        assert_hidden(prints, escaped, "[hidden]");
        assert_hidden(prints, stranger, stranger);
        if (length < 32)
            continue;
        g_autofree char *part = g_strndup(token + g_rand_int_range(dice, 0, length - 31), 31);
        assert_hidden(prints, part, "[hidden]");
    }
}

static void test_damaged_prints_hide_nothing(void)
{
    g_autofree char *safe = token_prints_hide("\xff\n\nQ\nZzz\nB\nA00", "plain text");
    g_assert_cmpstr(safe, ==, "plain text");
}

static void test_exit_codes(void)
{
    g_assert_cmpstr(exit_code_text(7).text, ==, "7");
    g_assert_cmpstr(exit_code_text(-1).text, ==, "0xFFFFFFFF");
    g_assert_cmpstr(exit_code_text(-1073741819).text, ==, "0xC0000005");
    g_assert_null(exit_code_explain(0));
    g_assert_null(exit_code_explain(7));

    gboolean windows = g_str_equal(system_platform(), PLATFORM_WINDOWS);
    g_assert_nonnull(strstr(exit_code_explain(windows ? (int)0xC0000005 : 139), "memory"));
    g_assert_nonnull(strstr(exit_code_explain(windows ? (int)0xC0000135 : 127), "library"));
    g_assert_null(exit_code_explain(windows ? 139 : (int)0xC0000005));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/crash/tokens-are-hidden", test_tokens_are_hidden);
    g_test_add_func("/crash/damaged-prints", test_damaged_prints_hide_nothing);
    g_test_add_func("/crash/exit-codes", test_exit_codes);
    return g_test_run();
}
