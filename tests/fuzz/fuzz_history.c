#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(History) sample = sample_history();
    g_ptr_array_add(seeds, history_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(History, history, input);
}
