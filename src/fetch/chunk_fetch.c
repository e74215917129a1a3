#include "fetch/chunk_fetch.h"

#include "base/parallel.h"
#include "chunk/codec.h"
#include "fetch/documents.h"

#include <string.h>

/* Short enough to keep every connection busy to the end; an interrupted one resumes by chunk. */
#define REQUEST_SIZE ((guint64)8 * 1024 * 1024)

typedef struct {
    const Chunk *first, *end;
} ChunkRequest;

typedef struct {
    Assembly *assembly;
    GArray *requests;
    Progress *progress;
} Fetch;

typedef struct {
    Assembly *assembly;
    ChunkRequest left;
    Codec *codec;
    Writer *writer;
} Delivery;

Output *chunk_output(const Assembly *assembly, const Chunk *chunk)
{
    return &assembly->outputs[layout_index_at(assembly->layout, chunk->offset)];
}

static int compare_numbers(guint64 a, guint64 b)
{
    return (a > b) - (a < b);
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    const Chunk *one = a, *other = b;
    int order = memcmp(&one->piece.object, &other->piece.object, DIGEST_SIZE);
    return order ? order : compare_numbers(one->piece.offset, other->piece.offset);
}

static int compare_requests(gconstpointer a, gconstpointer b)
{
    return compare_numbers(((const ChunkRequest *)a)->first->offset,
                           ((const ChunkRequest *)b)->first->offset);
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

static gboolean joins(const ChunkRequest *request, const Chunk *chunk)
{
    const Chunk *last = chunk - 1;
    return same_piece(last, chunk) ||
           (repo_pieces_are_near(&last->piece, &chunk->piece) &&
            chunk->piece.offset - request->first->piece.offset < REQUEST_SIZE);
}

/* In the order of the files, so that their hashes can follow the download. */
static GArray *plan_requests(const GArray *chunks)
{
    GArray *requests = g_array_new(FALSE, FALSE, sizeof(ChunkRequest));
    for (guint i = 0; i < chunks->len;) {
        ChunkRequest request = {.first = &g_array_index(chunks, Chunk, i++)};
        while (i < chunks->len && joins(&request, &g_array_index(chunks, Chunk, i)))
            i++;
        request.end = (const Chunk *)chunks->data + i;
        g_array_append_val(requests, request);
    }
    g_array_sort(requests, compare_requests);
    return requests;
}

static gboolean deliver_chunk(gpointer user, guint index, const guint8 *stored, GError **error)
{
    Delivery *delivery = user;
    ChunkRequest *left = &delivery->left;
    const Chunk *chunk = left->first;
    const guint8 *plain = codec_decompress(delivery->codec, chunk->codec, stored, chunk->piece.size,
                                           chunk->size, error);
    if (!plain)
        return FALSE;
    for (; left->first < left->end && same_piece(chunk, left->first); left->first++) {
        Output *output = chunk_output(delivery->assembly, left->first);
        if (!progress_check(delivery->writer->progress, error) ||
            !writer_put(delivery->writer, output, left->first->offset - output->content->offset,
                        plain, chunk->size, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_request(gpointer user, gsize index, guint worker, GError **error)
{
    Fetch *fetch = user;
    ChunkRequest request = g_array_index(fetch->requests, ChunkRequest, index);
    if (!assembly_goes_on(fetch->assembly))
        return TRUE;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (const Chunk *chunk = request.first; chunk < request.end; chunk++)
        if (chunk == request.first || !same_piece(chunk - 1, chunk))
            g_array_append_val(pieces, chunk->piece);

    g_autoptr(Codec) codec = codec_new();
    g_auto(Writer) writer = assembly_writer(fetch->assembly, fetch->progress);
    Delivery delivery = {fetch->assembly, request, codec, &writer};
    return repo_read_pieces(fetch->assembly->source, (const Piece *)pieces->data, pieces->len,
                            deliver_chunk, &delivery, fetch->progress, error);
}

gboolean chunk_fetch(Assembly *assembly, const GArray *chunks, Progress *progress, GError **error)
{
    g_autoptr(GArray) requests = plan_requests(chunks);
    return parallel_run(requests->len, MAX(ASSEMBLY_CONNECTIONS, parallel_cores()), run_request,
                        &(Fetch){assembly, requests, progress}, progress, error);
}
