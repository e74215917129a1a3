#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(PatchTable) sample = sample_patch_table();
    g_ptr_array_add(seeds, patch_table_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(PatchTable, patch_table, input);
}
