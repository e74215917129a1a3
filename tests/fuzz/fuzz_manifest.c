#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(Manifest) sample = sample_manifest();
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
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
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
