/* The input is a file that may hold UnityFS bundles and zip entries. */
#include "fuzz.h"
#include "specimens.h"

#include "base/wire.h"
#include "delta/transform/container/find.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(GByteArray) contents = add_prose(g_byte_array_new(), 1, 200);
    for (guint i = 0; i < 4; i++) {
        BundleStyle style = {64, 12, .info_at_end = i == 1, .blocks_aligned = i == 2, i == 3};
        GByteArray *file = add_bundle(add_zeros(g_byte_array_new(), i), contents, style);
        add_zip_entry(file, contents, (ZipStyle){6, .sizes_follow = i % 2 == 1});
        g_ptr_array_add(seeds, g_byte_array_free_to_bytes(add_bundle(file, contents, style)));
    }
}

void fuzz_one(GBytes *input)
{
    DeltaInput file = delta_input_over(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    g_autoptr(GArray) blocks = container_find_blocks(&file, NULL, NULL);
    guint64 end = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = &g_array_index(blocks, Block, i);
        g_assert_true(block->stored.offset >= end && block->packing != PACKING_NONE);
        g_assert_true(range_fits(block->stored.offset, block->stored.size, file.size));
        g_assert_true(block_sizes_fit(block->packing, block->stored.size, block->plain_size));
        end = block->stored.offset + block->stored.size;
    }
}
