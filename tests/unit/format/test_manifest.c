#include "samples.h"

#include <string.h>

/* Lines of "file", "folder/" or "link>target". The executable "x" is added. */
static Manifest *build(const char *description, GError **error)
{
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    manifest_builder_add(builder, &(ManifestEntry){.path = "x"});
    g_auto(GStrv) lines = g_strsplit(description, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        char *arrow = strchr(*line, '>');
        ManifestEntry entry = {.path = *line};
        if (arrow) {
            *arrow = '\0';
            entry = (ManifestEntry){.path = *line, .type = ENTRY_LINK, .target = arrow + 1};
        } else if (g_str_has_suffix(*line, "/")) {
            *strrchr(*line, '/') = '\0';
            entry.type = ENTRY_FOLDER;
        }
        manifest_builder_add(builder, &entry);
    }
    return manifest_builder_finish(builder, "x", NULL, error);
}

static void test_contents(void)
{
    g_autoptr(Manifest) built = sample_manifest();
    g_autoptr(GBytes) packed = manifest_pack(built);
    g_autoptr(Manifest) manifest =
        manifest_unpack(packed, &built->id, g_bytes_get_size(built->plain), NULL);
    g_assert_cmpuint(manifest->count, ==, 8);
    g_assert_cmpuint(manifest->files, ==, 3);
    g_assert_cmpuint(manifest->size, ==, (G_GUINT64_CONSTANT(5) << 30) + 10);
    g_assert_cmpstrv(manifest->arguments, ((const char *[]){"-a", "", NULL}));
    g_assert_true(manifest_find(manifest, manifest->executable)->executable);
    g_assert_true(manifest_find(manifest, "settings.ini")->keep);
    g_assert_cmpint(manifest_find(manifest, "данные/a")->type, ==, ENTRY_FOLDER);
    g_assert_cmpstr(manifest_find(manifest, "e/up")->target, ==, "..");
    g_assert_null(manifest_find(manifest, "gam"));
}

/* A build's identity must never change between versions of the publisher. */
static void test_exact_bytes(void)
{
    static const char expected[] = "ORMF\1\0"
                                   "\3x\0\0"
                                   "\3"
                                   "\4d\0\1\0"
                                   "\7l\0\2\0./\0"
                                   "\x25x\0\0\1\0"
                                   "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    g_autoptr(Manifest) manifest = build("l>./\nd/", NULL);
    g_assert_cmpmem(g_bytes_get_data(manifest->plain, NULL), g_bytes_get_size(manifest->plain),
                    expected, sizeof expected);
}

static void test_trees_that_are_refused(void)
{
    static const char *const cases[][2] = {
        {"../a", ".."},
        {"/etc/a", "/etc"},
        {".OUTRIDER/a", ".OUTRIDER"},
        {"a\na", "twice"},
        {"Data/a\ndata/b", "letter case"},
        {"Ёж\nёж", "letter case"},
        {"a\na/b", "not a folder"},
        {"d/\nl>d\nl/f", "not a folder"},
        {"l>..", "link"},
        {"l>/etc", "link"},
        {"l>", "link"},
        {"l>C:/Windows", "link"},
        {"l>..\\..", "link"},
        {"d/l>../..", "link"},
        {"here>.\nl>here/..", "link"},
        {"a/b/top>../..\nl>a/b/top/../z", "link"},
        {"a/top>..\nl>A/TOP/..", "link"},
        {"l>.outrider", "link"},
        {"here>.\nl>here/.outrider/state", "link"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(build(cases[i][0], &error));
        g_assert_error(error, FAIL_DOMAIN, FAIL_USAGE);
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

static void test_trees_that_are_allowed(void)
{
    static const char *const cases[] = {
        "a.so>./a.so.1\na.so.1>a.so.1.2\na.so.1.2",
        "a/b/l>../../x",
        "d/\nl>d/../x",
        "l>not/there/",
        "a>b\nb>a",
        "a/f\na b/f\na.b\na0",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Manifest) manifest = build(cases[i], NULL);
        g_assert_nonnull(manifest);
    }
}

static void test_random_links_never_leave(void)
{
    static const char *const links[] = {"p", "a/p", "a/b/p", "a/q"};
    static const char *const names[] = {"..", "..", "a", "b", "p", "q", ".", ".outrider"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint accepted = 0;
    for (guint round = 0; round < 20000; round++) {
        g_autoptr(GString) description = g_string_new(NULL);
        for (gsize i = 0; i < G_N_ELEMENTS(links); i++) {
            g_string_append_printf(description, "%s>.", links[i]);
            for (int left = g_rand_int_range(random, 0, 4); left; left--)
                g_string_append_printf(description, "/%s",
                                       names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))]);
            g_string_append_c(description, '\n');
        }
        g_autoptr(Manifest) manifest = build(description->str, NULL);
        if (manifest)
            assert_links_stay_inside(manifest);
        accepted += manifest != NULL;
    }
    g_assert_cmpuint(accepted, >, 1000);
}

static void test_contradictions(void)
{
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    manifest_builder_add(builder, &(ManifestEntry){.path = "d/a", .size = 1});
    g_assert_null(manifest_builder_finish(builder, "d", NULL, NULL));
    g_assert_null(manifest_builder_finish(builder, "absent", NULL, NULL));
    manifest_builder_add(builder, &(ManifestEntry){.path = "b", .size = 2});
    g_autoptr(GError) error = NULL;
    g_assert_null(manifest_builder_finish(builder, "b", NULL, &error));
    g_assert_nonnull(strstr(error->message, "contradicts"));
}

static void test_unpack_heeds_what_was_signed(void)
{
    g_autoptr(Manifest) manifest = sample_manifest();
    g_autoptr(GBytes) packed = manifest_pack(manifest);
    gsize size = g_bytes_get_size(manifest->plain);
    const guint64 wrong_sizes[] = {0, size - 1, size + 1, G_MAXUINT64};
    for (gsize i = 0; i < G_N_ELEMENTS(wrong_sizes); i++)
        g_assert_null(manifest_unpack(packed, &manifest->id, wrong_sizes[i], NULL));
    g_assert_null(manifest_unpack(packed, &(Digest){{0}}, size, NULL));
}

static void test_many_files(void)
{
    g_autoptr(GString) description = g_string_new(NULL);
    for (guint i = 0; i < 20000; i++)
        g_string_append_printf(description, "Game_Data/sprites/set%03u/card_%05u.png\n", i % 200,
                               i);
    g_autoptr(Manifest) built = build(description->str, NULL);
    g_test_timer_start();
    g_autoptr(Manifest) parsed = manifest_parse(built->plain, NULL);
    g_test_message("parsed in %.1f ms", g_test_timer_elapsed() * 1000);
    g_assert_cmpuint(parsed->count, ==, 20000 + 200 + 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/manifest/contents", test_contents);
    g_test_add_func("/manifest/exact-bytes", test_exact_bytes);
    g_test_add_func("/manifest/refused", test_trees_that_are_refused);
    g_test_add_func("/manifest/allowed", test_trees_that_are_allowed);
    g_test_add_func("/manifest/random-links", test_random_links_never_leave);
    g_test_add_func("/manifest/contradictions", test_contradictions);
    g_test_add_func("/manifest/unpack", test_unpack_heeds_what_was_signed);
    g_test_add_func("/manifest/many-files", test_many_files);
    return g_test_run();
}
