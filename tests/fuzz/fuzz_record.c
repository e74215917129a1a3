#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(Record) sample = sample_record();
    g_ptr_array_add(seeds, record_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(Record, record, input);
}
