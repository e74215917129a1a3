#include "format/names.h"

#include <string.h>

#define CODE "0123456789abcdef0123456789abcdef"

static void test_names(void)
{
    static const struct {
        const char *name;
        NameKind kind;
        gboolean valid;
    } cases[] = {
        {"My_Game-2", NAME_GAME, TRUE},
        {"my game", NAME_GAME, FALSE},
        {"..", NAME_GAME, FALSE},
        {"qa-1.x", NAME_CHANNEL, TRUE},
        {"_launcher", NAME_CHANNEL, TRUE},
        {"_private", NAME_CHANNEL, FALSE},
        {"Beta", NAME_CHANNEL, FALSE},
        {"con", NAME_CHANNEL, FALSE},
        {"a/b", NAME_CHANNEL, FALSE},
        {"a.", NAME_CHANNEL, FALSE},
        {"", NAME_PLATFORM, FALSE},
        {PLATFORM_WINDOWS, NAME_PLATFORM, TRUE},
        {"1.0 (бета)", NAME_VERSION, TRUE},
        {"1.0\n", NAME_VERSION, FALSE},
        {" 1.0", NAME_VERSION, FALSE},
        {"1\xc2\x9b", NAME_VERSION, FALSE},
        {CODE CODE "0", NAME_VERSION, FALSE},
        {"*", NAME_SCOPE, TRUE},
        {"qa-*", NAME_SCOPE, TRUE},
        {"*-qa", NAME_SCOPE, FALSE},
        {"pt-br", NAME_LANGUAGE, TRUE},
        {"RU", NAME_LANGUAGE, FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(name_check(cases[i].kind, cases[i].name, &error), ==, cases[i].valid);
        g_assert_cmpint(fail_is(error, FAIL_USAGE), ==, !cases[i].valid);
    }
}

static void test_urls(void)
{
    g_assert_true(url_is_web("HTTPS://пример.рф/игра?a=1"));
    g_assert_true(url_is_web("http://[::1]:8080"));
    g_assert_true(url_is_mirror("file:///mnt/LAN share"));
    g_assert_true(url_is_mirror("file://server/share"));
    g_assert_false(url_is_web("file:///etc/passwd"));
    static const char *const bad[] = {
        "javascript:alert(1)", "https://",     "example.com", "s3://b",
        "https://a/\nb",       "https://a/ b", NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(url_is_mirror(bad[i]));
}

static void test_access_codes(void)
{
    g_autofree char *code =
        access_code_parse(" 01234567-89ABCDEF\u00a001234567 89abcdef\r\n", NULL);
    g_assert_cmpstr(code, ==, CODE);
    g_autoptr(GError) error = NULL;
    g_assert_null(access_code_parse(CODE "0", &error));
    g_assert_null(strstr(error->message, "0123"));
    g_assert_null(access_code_parse("../../../../../../../../../../..", NULL));
}

static void test_paths(void)
{
    g_autofree char *open = path_of_channel(NULL, "beta", PLATFORM_LINUX);
    g_autofree char *hidden = path_of_channel(CODE, NULL, PLATFORM_LINUX);
    g_autofree char *object = path_of_object(&(Digest){{0xab}});
    g_assert_cmpstr(open, ==, "channels/beta/linux-x86_64.json");
    g_assert_cmpstr(hidden, ==, "private/" CODE "/channels/_private/linux-x86_64.json");
    g_assert_true(g_pattern_match_simple("objects/ab/ab00*00.bin", object));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/names/kinds", test_names);
    g_test_add_func("/names/urls", test_urls);
    g_test_add_func("/names/access-codes", test_access_codes);
    g_test_add_func("/names/paths", test_paths);
    return g_test_run();
}
