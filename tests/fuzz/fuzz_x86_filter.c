/* The input is code, which the filter must give back as it was. */
#include "fuzz.h"
#include "specimens.h"

#include "delta/encode/x86_filter.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_ptr_array_add(seeds, g_byte_array_free_to_bytes(add_calls(g_byte_array_new(), 1, 20)));
}

void fuzz_one(GBytes *input)
{
    gsize size;
    const guint8 *code = g_bytes_get_data(input, &size);
    g_autofree guint8 *copy = g_memdup2(code, size);
    x86_filter_encode(copy, size);
    x86_filter_decode(copy, size);
    g_assert_cmpmem(copy, size, code, size);
    g_assert_true(x86_filter_suits(copy, size) == x86_filter_suits(code, size));
}
