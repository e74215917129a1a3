#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(Root) sample = sample_root();
    g_ptr_array_add(seeds, root_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(Root, root, input);
}
