#include "fetch/chunk_fetch.h"

#include "base/buffer.h"
#include "chunk/codec.h"
#include "fetch/requests.h"

#include <string.h>

typedef struct {
    Assembly *assembly;
    const Chunk *chunks, *end;
    GArray *pieces; /* the distinct ones */
    GArray *firsts; /* of guint: each piece's first chunk */
    Progress *progress;
} Fetch;

typedef struct {
    const Fetch *fetch;
    Codec *codec;
    Writer *writer;
} Delivery;

Output *chunk_output(const Assembly *assembly, const Chunk *chunk)
{
    return &assembly->outputs[layout_index_at(assembly->layout, chunk->offset)];
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    const Chunk *one = a, *other = b;
    int order = memcmp(&one->piece.object, &other->piece.object, DIGEST_SIZE);
    return order ? order : COMPARE(one->piece.offset, other->piece.offset);
}

static gboolean same_piece(const Chunk *a, const Chunk *b)
{
    return compare_places(a, b) == 0 && a->piece.size == b->piece.size && a->size == b->size;
}

guint64 chunk_fetch_sort(GArray *chunks)
{
    g_array_sort(chunks, compare_places);
    const Chunk *all = (const Chunk *)chunks->data;
    guint64 bytes = 0;
    for (guint i = 0; i < chunks->len; i++)
        bytes += i && same_piece(&all[i - 1], &all[i]) ? 0 : all[i].piece.size;
    return bytes;
}

static gboolean deliver_chunk(gpointer user, guint index, const guint8 *stored, GError **error)
{
    const Delivery *delivery = user;
    const Fetch *fetch = delivery->fetch;
    const Chunk *first = fetch->chunks + g_array_index(fetch->firsts, guint, index);
    const guint8 *plain = codec_decompress(delivery->codec, first->codec, stored, first->piece.size,
                                           first->size, error);
    if (!plain)
        return FALSE;
    for (const Chunk *chunk = first; chunk < fetch->end && same_piece(first, chunk); chunk++) {
        Output *output = chunk_output(fetch->assembly, chunk);
        if (!progress_check(fetch->progress, error) ||
            !writer_put(delivery->writer, output, chunk->offset - output->content->offset, plain,
                        chunk->size, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_request(gpointer user, guint first, guint count, GError **error)
{
    const Fetch *fetch = user;
    if (!assembly_goes_on(fetch->assembly))
        return TRUE;
    g_autoptr(Codec) codec = codec_new();
    g_auto(Writer) writer = assembly_writer(fetch->assembly, fetch->progress);
    return repo_read_run(fetch->assembly->source, (const Piece *)fetch->pieces->data, first, count,
                         deliver_chunk, &(Delivery){fetch, codec, &writer}, fetch->progress, error);
}

gboolean chunk_fetch(Assembly *assembly, const GArray *chunks, Progress *progress, GError **error)
{
    if (!chunks->len)
        return TRUE;
    const Chunk *all = (const Chunk *)chunks->data;
    g_autoptr(GArray) pieces = g_array_sized_new(FALSE, FALSE, sizeof(Piece), chunks->len);
    g_autoptr(GArray) firsts = g_array_sized_new(FALSE, FALSE, sizeof(guint), chunks->len);
    /* Requests start in the order of the files, so that their hashes can follow the download. */
    g_autofree guint64 *ranks = g_new(guint64, chunks->len);
    for (guint i = 0; i < chunks->len; i++) {
        if (i && same_piece(&all[i - 1], &all[i]))
            continue;
        ranks[pieces->len] = all[i].offset;
        g_array_append_val(pieces, all[i].piece);
        g_array_append_val(firsts, i);
    }
    Fetch fetch = {assembly, all, all + chunks->len, pieces, firsts, progress};
    return requests_run(assembly->source, (const Piece *)pieces->data, ranks, pieces->len,
                        run_request, &fetch, progress, error);
}
