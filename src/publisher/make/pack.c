#include "publisher/make/pack.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "chunk/chunker.h"
#include "chunk/codec.h"
#include "fetch/documents.h"
#include "fetch/layout_reader.h"
#include "platform/fs.h"
#include "publisher/make/pack_components.h"
#include "publisher/make/pack_writer.h"

#include <string.h>

#define READ_SIZE (1u << 20)

typedef struct {
    guint8 *buffer;
    Hasher *hasher;
    GArray *chunks;
} Cutter;

typedef struct {
    const Release *release;
    const Layout *layout;
    ContentCache *cache;
    Progress *progress;
    ChunkerParams params;
    Cutter *cutters; /* one for each worker */
} CutJob;

static gboolean fail_changed(const Release *release, const Content *content, GError **error)
{
    return fail(error, FAIL_USAGE,
                _("“%s” changed while it was being published. Push again when the build has "
                  "finished."),
                release->manifest->entries[content->entry].path);
}

/* Cuts what can be cut of the buffer, which starts at `offset`, and gives how much that was. */
static gsize cut_buffer(const CutJob *job, Cutter *cutter, guint64 offset, gsize size,
                        gboolean is_last)
{
    gsize at = 0;
    while (at < size && (is_last || size - at >= job->params.max)) {
        const guint8 *data = cutter->buffer + at;
        Chunk chunk = {.offset = offset + at};
        chunk.size = (guint32)chunker_cut(&job->params, data, size - at);
        chunk.hash = digest_of(data, chunk.size);
        g_array_append_val(cutter->chunks, chunk);
        at += chunk.size;
    }
    return at;
}

static gboolean cut_content(gpointer user, gsize index, guint worker, GError **error)
{
    const CutJob *job = user;
    Cutter *cutter = &job->cutters[worker];
    const Content *content = &job->layout->contents[index];
    g_autofree char *path = content_cache_locate(job->cache, content);
    g_autoptr(File) file = file_open(path, FILE_MODE_READ, error);
    if (!file)
        return FALSE;

    gsize held = 0;
    for (guint64 read = 0; read < content->size;) {
        gsize size = (gsize)MIN(content->size - read, READ_SIZE);
        gssize got = file_read_some(file, read, cutter->buffer + held, size, error);
        if (got < 0 || !progress_check(job->progress, error))
            return FALSE;
        if ((gsize)got < size)
            return fail_changed(job->release, content, error);
        hasher_add(cutter->hasher, cutter->buffer + held, size);
        held += size;
        read += size;
        gsize cut =
            cut_buffer(job, cutter, content->offset + read - held, held, read == content->size);
        held -= cut;
        memmove(cutter->buffer, cutter->buffer + cut, held);
        progress_add(job->progress, size);
    }
    Digest hash = hasher_finish(cutter->hasher);
    return digest_equal(&hash, &content->hash) || fail_changed(job->release, content, error);
}

static int chunk_compare(gconstpointer left, gconstpointer right)
{
    const Chunk *a = left, *b = right;
    return COMPARE(a->offset, b->offset);
}

/* Appends a Chunk, with no piece yet, for every cut of the layout. */
static gboolean cut_chunks(const Release *release, const Layout *layout, ContentCache *cache,
                           Progress *progress, GError **error)
{
    guint workers = parallel_cores();
    g_autofree Cutter *cutters = g_new(Cutter, workers);
    CutJob job = {release, layout, cache, progress, chunker_default_params(), cutters};
    for (guint i = 0; i < workers; i++)
        cutters[i] = (Cutter){g_malloc(READ_SIZE + job.params.max), hasher_new(),
                              g_array_new(FALSE, FALSE, sizeof(Chunk))};

    progress_begin(progress, PHASE_SCAN, layout->size);
    gboolean done = parallel_run(layout->count, workers, cut_content, &job, progress, error);
    for (guint i = 0; i < workers; i++) {
        g_array_append_vals(release->chunks, cutters[i].chunks->data, cutters[i].chunks->len);
        g_array_unref(cutters[i].chunks);
        hasher_free(cutters[i].hasher);
        g_free(cutters[i].buffer);
    }
    g_array_sort(release->chunks, chunk_compare);
    return done;
}

/*
 * Each run of shared chunks costs a first install a request, and releases pile runs up. So beyond
 * an allowance that grows with the build, the shortest runs are stored again among the new chunks.
 */
#define FREE_RUNS 24
#define BYTES_FOR_ANOTHER_RUN (4u << 20)
#define LONG_RUN (256u << 10)
/* A launcher reads across a short gap, which costs it those bytes. They have an allowance too. */
#define FREE_GAP_BYTES (128u << 10)
#define BYTES_FOR_ANOTHER_GAP_BYTE 256

typedef struct {
    Chunk **chunks;
    guint count;
    guint64 bytes;
} SharedRun;

static void store_anew(Chunk *const *chunks, guint count)
{
    for (guint i = 0; i < count; i++)
        chunks[i]->piece = (Piece){0};
}

/* A damaged donor is skipped. */
static gboolean take_from(const ObjectStore *store, GHashTable *distinct, const ReleaseRef *donor,
                          Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Record) record = repo_read_record(&store->source, donor, progress, &cause);
    g_autoptr(GArray) chunks =
        record ? release_read_chunks(store, record, NULL, progress, &cause) : NULL;
    if (!chunks)
        return fail_is(cause, FAIL_DAMAGED) || fail_with(error, &cause);
    for (guint i = 0; i < chunks->len; i++) {
        const Chunk *stored = &g_array_index(chunks, Chunk, i);
        Chunk *chunk = g_hash_table_lookup(distinct, &stored->hash);
        if (chunk && !chunk->piece.size) {
            chunk->codec = stored->codec;
            chunk->piece = stored->piece;
        }
    }
    return TRUE;
}

static int place_compare(gconstpointer left, gconstpointer right)
{
    const Piece *a = &(*(Chunk *const *)left)->piece, *b = &(*(Chunk *const *)right)->piece;
    int order = memcmp(&a->object, &b->object, sizeof a->object);
    return order ? order : COMPARE(a->offset, b->offset);
}

static GPtrArray *shared_in_stored_order(GHashTable *distinct)
{
    GPtrArray *shared = g_ptr_array_new();
    GHashTableIter iter;
    gpointer chunk = NULL;
    g_hash_table_iter_init(&iter, distinct);
    while (g_hash_table_iter_next(&iter, NULL, &chunk))
        if (((const Chunk *)chunk)->piece.size)
            g_ptr_array_add(shared, chunk);
    g_ptr_array_sort(shared, place_compare);
    return shared;
}

static gboolean joins(const Piece *last, const Piece *next, guint32 overhead,
                      guint64 *spare_gap_bytes)
{
    guint32 gap = next->offset - last->offset - last->size - overhead;
    if (!repo_pieces_are_near(last, next) || gap > *spare_gap_bytes)
        return FALSE;
    *spare_gap_bytes -= gap;
    return TRUE;
}

static int longest_first(gconstpointer left, gconstpointer right)
{
    const SharedRun *a = left, *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static GArray *runs_of(const GPtrArray *shared, guint32 overhead, guint64 spare_gap_bytes)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(SharedRun));
    Chunk **chunks = (Chunk **)shared->pdata;
    for (guint i = 0; i < shared->len; i++) {
        SharedRun first = {.chunks = chunks + i};
        if (!i || !joins(&chunks[i - 1]->piece, &chunks[i]->piece, overhead, &spare_gap_bytes))
            g_array_append_val(runs, first);
        SharedRun *run = &g_array_index(runs, SharedRun, runs->len - 1);
        run->count++;
        run->bytes += chunks[i]->piece.size;
    }
    g_array_sort(runs, longest_first);
    return runs;
}

static gboolean is_intact(const ObjectStore *store, const SharedRun *run)
{
    g_autofree Piece *pieces = g_new(Piece, run->count);
    for (guint i = 0; i < run->count; i++)
        pieces[i] = run->chunks[i]->piece;
    return object_store_holds(store, pieces, run->count);
}

static gboolean keep_good_runs(const ObjectStore *store, GHashTable *distinct, Progress *progress,
                               GError **error)
{
    g_autoptr(GPtrArray) shared = shared_in_stored_order(distinct);
    guint64 bytes = 0;
    for (guint i = 0; i < shared->len; i++)
        bytes += ((const Chunk *)shared->pdata[i])->piece.size;
    g_autoptr(GArray) runs = runs_of(shared, object_store_overhead(store),
                                     FREE_GAP_BYTES + bytes / BYTES_FOR_ANOTHER_GAP_BYTE);
    guint64 allowed = FREE_RUNS + bytes / BYTES_FOR_ANOTHER_RUN;
    for (guint i = 0; i < runs->len; i++) {
        const SharedRun *run = &g_array_index(runs, SharedRun, i);
        if (!progress_check(progress, error))
            return FALSE;
        if ((i >= allowed && run->bytes < LONG_RUN) || !is_intact(store, run))
            store_anew(run->chunks, run->count);
    }
    return TRUE;
}

/* Gives a codec and piece to those of `distinct` (hash -> Chunk) that a donor has. */
static gboolean share_chunks(const ObjectStore *store, GHashTable *distinct,
                             const ChunkComponents *of, const GPtrArray *donors, Progress *progress,
                             GError **error)
{
    for (guint i = 0; i < donors->len; i++)
        if (!take_from(store, distinct, donors->pdata[i], progress, error))
            return FALSE;
    g_autoptr(GPtrArray) shared = shared_in_stored_order(distinct);
    chunk_components_unshare(of, shared);
    return keep_good_runs(store, distinct, progress, error);
}

/* Workers compress a round of batches, which then go into packs in order. */
#define BATCH_SIZE (256u << 10)
#define ROUND_BATCHES 128

typedef struct {
    Chunk **chunks;
    guint count;
    GByteArray *stored;
} ChunkBatch;

typedef struct {
    Release *release;
    const Layout *layout;
    const DeltaInput *input;
    Progress *progress;
    PackWriter *writer;
    GPtrArray *codecs; /* one for each worker */
    const ChunkComponents *of;
    ComponentSet writing; /* whose pack the writer has open */
    ChunkBatch batches[ROUND_BATCHES];
} Compressor;

static gboolean compress_chunk(const Compressor *compressor, Chunk *chunk, Codec *codec,
                               GByteArray *out, GError **error)
{
    g_autofree guint8 *plain = g_malloc(chunk->size);
    if (!compressor->input->read(compressor->input->user, chunk->offset, plain, chunk->size, error))
        return FALSE;
    Digest hash = digest_of(plain, chunk->size);
    if (!digest_equal(&hash, &chunk->hash)) {
        guint index = layout_index_at(compressor->layout, chunk->offset);
        return fail_changed(compressor->release, &compressor->layout->contents[index], error);
    }
    Packed packed = codec_compress(codec, plain, chunk->size);
    chunk->codec = packed.id;
    chunk->piece.size = (guint32)packed.size;
    chunk->piece.hash = packed.id == CODEC_STORED ? hash : digest_of(packed.data, packed.size);
    g_byte_array_append(out, packed.data, chunk->piece.size);
    progress_add(compressor->progress, chunk->size);
    return TRUE;
}

static gboolean compress_batch(gpointer user, gsize index, guint worker, GError **error)
{
    const Compressor *compressor = user;
    const ChunkBatch *batch = &compressor->batches[index];
    g_byte_array_set_size(batch->stored, 0);
    for (guint i = 0; i < batch->count; i++)
        if (!compress_chunk(compressor, batch->chunks[i], compressor->codecs->pdata[worker],
                            batch->stored, error))
            return FALSE;
    return TRUE;
}

static gboolean write_batch(Compressor *compressor, const ChunkBatch *batch, GError **error)
{
    const guint8 *data = batch->stored->data;
    for (guint i = 0; i < batch->count; data += batch->chunks[i++]->piece.size) {
        ComponentSet set = chunk_components_of(compressor->of, batch->chunks[i]);
        if ((set != compressor->writing && !pack_writer_flush(compressor->writer, error)) ||
            !pack_writer_add(compressor->writer, data, &batch->chunks[i]->piece, error))
            return FALSE;
        compressor->writing = set;
    }
    return TRUE;
}

/* Takes chunks from *next on. */
static gboolean run_round(Compressor *compressor, const GPtrArray *fresh, guint *next,
                          GError **error)
{
    guint count = 0;
    for (; count < ROUND_BATCHES && *next < fresh->len; count++) {
        ChunkBatch *batch = &compressor->batches[count];
        batch->chunks = (Chunk **)fresh->pdata + *next;
        batch->count = 0;
        for (gsize size = 0; size < BATCH_SIZE && *next < fresh->len; ++*next)
            size += batch->chunks[batch->count++]->size;
    }
    if (!parallel_run(count, compressor->codecs->len, compress_batch, compressor,
                      compressor->progress, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!write_batch(compressor, &compressor->batches[i], error))
            return FALSE;
    return TRUE;
}

static gboolean store_chunks(Release *release, const Layout *layout, ContentCache *cache,
                             const ChunkComponents *of, const GPtrArray *fresh, Progress *progress,
                             GError **error)
{
    g_autoptr(LayoutReader) reader = layout_reader_new(layout, content_cache_locate, cache);
    g_autoptr(PackWriter) writer = pack_writer_new(release->store, progress);
    g_autoptr(GPtrArray) codecs = g_ptr_array_new_with_free_func((GDestroyNotify)codec_free);
    while (codecs->len < parallel_cores())
        g_ptr_array_add(codecs, codec_new());
    guint64 total = 0;
    for (guint i = 0; i < fresh->len; i++)
        total += ((const Chunk *)fresh->pdata[i])->size;
    progress_begin(progress, PHASE_PACK, total);

    Compressor compressor = {release, layout, layout_reader_input(reader), progress, writer,
                             codecs,  of};
    for (guint i = 0; i < ROUND_BATCHES; i++)
        compressor.batches[i].stored = g_byte_array_new();
    gboolean done = TRUE;
    for (guint next = 0; done && next < fresh->len;)
        done = run_round(&compressor, fresh, &next, error);
    for (guint i = 0; i < ROUND_BATCHES; i++)
        g_byte_array_unref(compressor.batches[i].stored);
    return done && pack_writer_flush(writer, error);
}

/* Gives every chunk its piece. */
static gboolean place_chunks(Release *release, const Layout *layout, ContentCache *cache,
                             const GPtrArray *donors, Progress *progress, GError **error)
{
    Chunk *chunks = (Chunk *)release->chunks->data;
    g_autoptr(GHashTable) distinct = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < release->chunks->len; i++)
        if (!g_hash_table_contains(distinct, &chunks[i].hash))
            g_hash_table_insert(distinct, &chunks[i].hash, &chunks[i]);
    g_auto(ChunkComponents) of = chunk_components_find(release, layout);
    if (!share_chunks(release->store, distinct, &of, donors, progress, error))
        return FALSE;

    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (guint i = 0; i < release->chunks->len; i++)
        if (!chunks[i].piece.size && g_hash_table_lookup(distinct, &chunks[i].hash) == &chunks[i])
            g_ptr_array_add(fresh, &chunks[i]);
    chunk_components_sort(&of, fresh);
    if (!store_chunks(release, layout, cache, &of, fresh, progress, error))
        return FALSE;

    for (guint i = 0; i < release->chunks->len; i++) {
        const Chunk *first = g_hash_table_lookup(distinct, &chunks[i].hash);
        chunks[i].codec = first->codec;
        chunks[i].piece = first->piece;
    }
    return TRUE;
}

static guint64 distinct_bytes(const GArray *chunks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(digest_hash, digest_equal);
    guint64 bytes = 0;
    for (guint i = 0; i < chunks->len; i++) {
        Chunk *chunk = &g_array_index(chunks, Chunk, i);
        bytes += g_hash_table_add(seen, &chunk->hash) ? chunk->piece.size : 0;
    }
    return bytes;
}

gboolean pack_index(Release *release, Progress *progress, GError **error)
{
    release->record->install_bytes =
        blob_size(&release->record->manifest) + distinct_bytes(release->chunks);
    const Chunk *chunks = (const Chunk *)release->chunks->data;
    g_autoptr(Layout) whole = layout_whole(release->manifest);
    pack_price_components(release, whole);
    guint page_count = 0;
    for (guint first = 0; first < release->chunks->len; page_count++)
        first += pack_page_length(release, whole, first);
    g_autofree ChunkPage *pages = g_new0(ChunkPage, page_count);
    g_autoptr(PackWriter) writer = pack_writer_new(release->store, progress);
    for (guint i = 0, first = 0, length = 0; i < page_count; i++, first += length) {
        length = pack_page_length(release, whole, first);
        const Chunk *last = &chunks[first + length - 1];
        pages[i].size = last->offset + last->size - chunks[first].offset;
        g_autoptr(GBytes) page = chunk_page_write(chunks + first, length);
        if (!pack_writer_add_bytes(writer, page, &pages[i].piece, error))
            return FALSE;
    }
    if (!pack_writer_flush(writer, error))
        return FALSE;

    ChunkerParams params = chunker_default_params();
    g_autoptr(ChunkIndex) index =
        chunk_index_new(CHUNKER_NAME, params.min, params.average, params.max);
    for (guint i = 0; i < page_count; i++) {
        chunk_index_add_page(index, pages[i].size, &pages[i].piece);
        release->record->install_bytes += pages[i].piece.size;
    }
    g_autoptr(GBytes) table = chunk_index_write(index);
    release->record->install_bytes += g_bytes_get_size(table);
    return object_store_put_blob(release->store, table, &release->record->chunk_index, progress,
                                 error);
}

static gboolean store_manifest(Release *release, Progress *progress, GError **error)
{
    Record *record = release->record;
    g_autoptr(GBytes) packed = manifest_pack(release->manifest);
    record->manifest_id = release->manifest->id;
    record->manifest_size = g_bytes_get_size(release->manifest->plain);
    record->size = release->manifest->size;
    record->files = release->manifest->files;
    return object_store_put_blob(release->store, packed, &record->manifest, progress, error);
}

gboolean pack_release(Release *release, ContentCache *cache, const GPtrArray *donors,
                      Progress *progress, GError **error)
{
    g_autoptr(Layout) layout = layout_whole(release->manifest);
    return cut_chunks(release, layout, cache, progress, error) &&
           place_chunks(release, layout, cache, donors, progress, error) &&
           store_manifest(release, progress, error) && pack_index(release, progress, error);
}
