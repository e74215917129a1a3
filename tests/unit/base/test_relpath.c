#include "base/relpath.h"

static void test_safe_paths(void)
{
    static const char *const paths[] = {
        "game",        "Игра/Карты (новые) & #1 [50%]'.pak",
        ".hidden/..a", "console.log",
        "com10",       "a/.outrider",
        ".outrider2",  " leading space",
        "-rf",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_cmpstr(relpath_problem(paths[i]), ==, NULL);
}

static void test_unsafe_paths(void)
{
    static const char *const paths[] = {
        "",
        "/etc/passwd",
        "a//b",
        "a/",
        ".",
        "../a",
        "a/../b",
        "a\\b",
        "C:a",
        "a:stream",
        "a?",
        "a\nb",
        "\xff",
        "dot.",
        "space /a",
        "NUL",
        "a/aux.txt",
        "con .txt",
        "COM1",
        "lpt¹.log",
        "CONOUT$",
        ".outrider",
        ".OutRider/journal",
        "OUTRID~1/journal",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        if (!relpath_problem(paths[i]))
            g_test_fail_printf("path %u was accepted", (guint)i);
}

static void test_limits(void)
{
    g_autofree char *name = g_strnfill(RELPATH_MAX_NAME_BYTES + 1, 'a');
    g_assert_nonnull(relpath_problem(name));
    g_assert_null(relpath_problem(name + 1));

    g_autoptr(GString) deep = g_string_new("a");
    for (int depth = 1; depth < RELPATH_MAX_DEPTH; depth++)
        g_string_append(deep, "/a");
    g_assert_null(relpath_problem(deep->str));
    g_assert_nonnull(relpath_problem(g_string_append(deep, "/a")->str));
}

static gboolean fold_alike(const char *a, const char *b)
{
    g_autofree char *first = relpath_fold(a);
    g_autofree char *second = relpath_fold(b);
    return g_str_equal(first, second);
}

static void test_folding(void)
{
    g_assert_true(fold_alike("Data/Level.BIN", "data/level.bin"));
    g_assert_true(fold_alike("Карты/Ёж.png", "КАРТЫ/ёЖ.PNG"));
    g_assert_false(fold_alike("straße", "strasse"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/relpath/safe", test_safe_paths);
    g_test_add_func("/relpath/unsafe", test_unsafe_paths);
    g_test_add_func("/relpath/limits", test_limits);
    g_test_add_func("/relpath/folding", test_folding);
    return g_test_run();
}
