#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(ChunkIndex) sample = sample_chunk_index();
    g_ptr_array_add(seeds, chunk_index_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(ChunkIndex, chunk_index, input);
}
