/* Runs a fuzz target on its seeds and on blind, repeatable mutations of them. */
#include "fuzz.h"

#define MUTANTS 2000

static void change(GByteArray *data, GRand *random)
{
    static const guint8 edges[] = {0, 1, 0x7f, 0x80, 0xff, '"', '/', '.', '9', '[', '\n'};
    guint at = (guint)g_rand_int_range(random, 0, (gint32)data->len);
    guint length = (guint)g_rand_int_range(random, 1, (gint32)MIN(data->len - at, 16) + 1);
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        g_byte_array_set_size(data, at);
        break;
    case 1:
        g_byte_array_remove_range(data, at, length);
        break;
    case 2:
        for (guint i = 0; i < length; i++)
            data->data[at + i] = 0xff;
        break;
    case 3:
    case 4:
        data->data[at] = edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
        break;
    default:
        data->data[at] ^= (guint8)(1 << g_rand_int_range(random, 0, 8));
    }
}

static GBytes *mutant_of(GBytes *seed, GRand *random)
{
    g_autoptr(GByteArray) data = g_bytes_unref_to_array(g_bytes_ref(seed));
    for (int left = g_rand_int_range(random, 1, 4); left && data->len; left--)
        change(data, random);
    /* A copy of the exact size, so that AddressSanitizer sees a read past its end. */
    return g_bytes_new(data->data, data->len);
}

static void test_mutants(void)
{
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    fuzz_seed(seeds);
    g_assert_cmpuint(seeds->len, >, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < seeds->len + MUTANTS; i++) {
        GBytes *seed = seeds->pdata[i % seeds->len];
        g_autoptr(GBytes) input = i < seeds->len ? g_bytes_ref(seed) : mutant_of(seed, random);
        fuzz_one(input);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fuzz/mutants", test_mutants);
    return g_test_run();
}
