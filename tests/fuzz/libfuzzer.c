/* libFuzzer's entry points. With OUTRIDER_FUZZ_SEEDS set, the seeds are first written there. */
#include "fuzz.h"

#include "base/digest.h"

#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const char *folder = g_getenv("OUTRIDER_FUZZ_SEEDS");
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_seed(seeds);
    for (guint i = 0; folder && i < seeds->len; i++) {
        GBytes *seed = seeds->pdata[i];
        Digest name = digest_of_bytes(seed);
        g_autofree char *path = g_build_filename(folder, digest_hex(&name).text, NULL);
        g_assert_true(g_file_set_contents(path, g_bytes_get_data(seed, NULL),
                                          (gssize)g_bytes_get_size(seed), NULL));
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);
    fuzz_one(input);
    return 0;
}
