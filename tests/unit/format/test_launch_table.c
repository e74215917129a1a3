/* Launch options and prerequisites, in the manifest. */
#include "format/recipe.h"
#include "samples.h"

#include <string.h>

static void test_round_trip(void)
{
    g_autoptr(Manifest) built = sample_launching_manifest();
    g_autoptr(Manifest) manifest = manifest_parse(built->plain, NULL);
    g_assert_cmpstrv(manifest->executables, ((const char *[]){"game", "tools/editor", NULL}));
    g_assert_true(manifest_is_program(manifest, "tools/setup"));
    g_assert_true(manifest_find(manifest, "tools/editor")->executable);
    g_assert_false(manifest_find(manifest, "tools/editor")->keep);

    const LaunchEntry *safe = launch_list_find(manifest->launch->options, "safe");
    g_assert_cmpstr(launch_entry_title(safe, "ru"), ==, "Безопасный режим");
    g_assert_cmpstrv(safe->arguments, ((const char *[]){"-a", "", NULL}));
    g_assert_cmpstr(launch_entry_title(manifest->launch->options->pdata[1], "ru"), ==, "editor");
    const LaunchEntry *setup = launch_list_find(manifest->launch->prerequisites, "setup");
    g_assert_true(setup->elevate);
    g_assert_cmpstr(setup->version, ==, "14.0");
    g_assert_cmpuint(g_array_index(setup->restart, guint32, 0), ==, 0x80070bc2);
}

static void test_refusals(void)
{
    /* The first occurrence is in the manifest's head. */
    static const char *const edits[][2] = {
        {"tools/editor", "tools/edit0r"},
        {"tools/setup", "../../setup"},
        {"safe", "sa/e"},
        {"editor", "safe\0\0"},
        {"14.0", "14.\xff"},
    };
    g_autoptr(Manifest) good = sample_launching_manifest();
    for (gsize i = 0; i < G_N_ELEMENTS(edits); i++) {
        gsize size = 0, length = strlen(edits[i][0]), at = 0;
        const char *bytes = g_bytes_get_data(good->plain, &size);
        while (memcmp(bytes + at, edits[i][0], length) != 0)
            g_assert_cmpuint(++at + length, <=, size);
        char *copy = g_memdup2(bytes, size);
        memcpy(copy + at, edits[i][1], length);
        g_autoptr(GBytes) plain = g_bytes_new_take(copy, size);
        g_autoptr(GError) error = NULL;
        g_assert_null(manifest_parse(plain, &error));
        assert_refusal(error);
    }
}

static void test_exit_codes(void)
{
    static const char *const same[] = {"0x80070BC2", "0X80070bc2", "2147945410", "-2147021886"};
    static const char *const wrong[] = {"", "0x", "1.5", "4294967296", "-2147483649", "ok"};
    guint32 code = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(same); i++) {
        g_assert_true(recipe_read_code(same[i], &code));
        g_assert_cmphex(code, ==, 0x80070bc2);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_false(recipe_read_code(wrong[i], &code));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/launch-table/round-trip", test_round_trip);
    g_test_add_func("/launch-table/refusals", test_refusals);
    g_test_add_func("/launch-table/exit-codes", test_exit_codes);
    return g_test_run();
}
