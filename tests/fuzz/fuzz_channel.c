#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(ChannelFile) sample = sample_channel();
    g_ptr_array_add(seeds, channel_file_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(ChannelFile, channel_file, input);
}
