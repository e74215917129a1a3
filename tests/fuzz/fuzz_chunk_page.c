/* The input is the size that the page must cover, and then the page. */
#include "fuzz.h"
#include "samples.h"

#include "base/wire.h"
#include "format/blob.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(GArray) chunks = sample_chunks(5, 1);
    const Chunk *last = &g_array_index(chunks, Chunk, chunks->len - 1);
    g_autoptr(GBytes) page = chunk_page_write((Chunk *)chunks->data, chunks->len);
    GByteArray *seed = g_byte_array_new();
    wire_put_number(seed, last->offset + last->size);
    g_byte_array_append(seed, g_bytes_get_data(page, NULL), (guint)g_bytes_get_size(page));
    g_ptr_array_add(seeds, g_byte_array_free_to_bytes(seed));
}

void fuzz_one(GBytes *input)
{
    Wire in = wire_over(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    ChunkPage page = {.size = wire_number(&in)};
    page.piece.size = (guint32)wire_left(&in);
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    gboolean good = chunk_page_parse(&page, in.at, chunks, NULL);

    guint64 covered = 0;
    for (guint i = 0; i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        g_assert_true(chunk->offset == covered && chunk->size && chunk->piece.size);
        g_assert_true(range_fits(chunk->piece.offset, chunk->piece.size, OBJECT_MAX_SIZE));
        covered += chunk->size;
    }
    g_assert_cmpuint(covered, ==, good ? page.size : 0);
}
