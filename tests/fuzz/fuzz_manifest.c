#include "format/selection.h"
#include "format/tree.h"
#include "fuzz.h"
#include "samples.h"

static Manifest *with_components(void)
{
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    g_autoptr(Texts) title = NULL;
    texts_set(&title, "en", "Voices");
    manifest_builder_add_component(builder, &(Component){"voice", title, "ru"});
    manifest_builder_add_component(builder, &(Component){"hd", NULL, "", TRUE});
    const char *const paths[] = {"game", "data/voice/ru", "data/cards"};
    for (guint i = 0; i < G_N_ELEMENTS(paths); i++)
        manifest_builder_add(builder, &(ManifestEntry){.path = paths[i], .component = i});
    return manifest_builder_finish(builder, "game", NULL, NULL);
}

/* A selection keeps every rule that surveys and commits rely on. */
static void check_selection(const Manifest *manifest, ComponentSet omitted)
{
    g_autoptr(Manifest) selection = manifest_select(manifest, omitted);
    g_assert_null(tree_problem(selection->entries, selection->count, selection->executable));
    for (const char *const *path = selection->executables; *path; path++)
        g_assert_nonnull(manifest_find(selection, *path));
}

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(Manifest) sample = sample_manifest(), split = with_components();
    g_ptr_array_add(seeds, g_bytes_ref(split->plain));
    g_ptr_array_add(seeds, g_bytes_ref(sample->plain));
    g_autoptr(Manifest) launching = sample_launching_manifest();
    g_ptr_array_add(seeds, g_bytes_ref(launching->plain));
}

void fuzz_one(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Manifest) manifest = manifest_parse(input, &error);
    if (!manifest) {
        assert_refusal(error);
        return;
    }
    assert_links_stay_inside(manifest);
    check_selection(manifest, 1);
    check_selection(manifest, G_MAXUINT64);
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    for (guint i = 0; i < manifest->components->len; i++)
        manifest_builder_add_component(builder, manifest_component(manifest, i));
    for (guint i = 0; i < manifest->count; i++) {
        g_assert_true(manifest_find(manifest, manifest->entries[i].path) == &manifest->entries[i]);
        manifest_builder_add(builder, &manifest->entries[i]);
    }
    manifest_builder_set_workdir(builder, manifest->workdir);
    manifest_builder_set_launch(builder, manifest->launch);
    g_autoptr(Manifest) rebuilt =
        manifest_builder_finish(builder, manifest->executable, manifest->arguments, &error);
    g_assert_no_error(error);
    g_assert_cmpstrv(rebuilt->executables, manifest->executables);
    g_assert_cmpuint(rebuilt->count, ==, manifest->count);
}
