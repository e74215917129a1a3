#include "fetch/from_chunks.h"

#include "base/parallel.h"
#include "base/wire.h"
#include "chunk/codec.h"
#include "fetch/chunk_fetch.h"
#include "fetch/documents.h"
#include "fetch/seeds.h"

#define ROUND_PAGES 64
#define LOCAL_BATCH 64

typedef struct {
    Assembly *assembly;
    const ChunkIndex *index;
    Seeds *seeds; /* or NULL */
    Progress *progress;
    GArray *chunks;  /* this round's */
    GArray *earlier; /* those of this round that an earlier run fetched */
    gboolean first_round;
    guint64 planned;     /* bytes of the download in the rounds so far */
    guint64 unplanned;   /* plain bytes that later rounds add to it */
    double stored_ratio; /* of the whole build, to guess at those */
    guint64 sample;      /* the bytes to stop after; 0 for all */
} ChunkFill;

static gboolean fail_index(GError **error)
{
    return fail(error, FAIL_DAMAGED,
                _("The published release is damaged: its chunks do not make its files. "
                  "Tell the game's developers."));
}

static gboolean was_fetched_earlier(const ChunkFill *fill, const Output *output)
{
    return output->resumed && !fill->assembly->patched;
}

/* Files that an earlier run finished count too, so that the download keeps its total. */
static gboolean is_in_download(const ChunkFill *fill, Output *output)
{
    return output_is_pending(output) || was_fetched_earlier(fill, output);
}

/* For a chunk that needs no fetching. */
static void count_if_earlier(ChunkFill *fill, Chunk chunk)
{
    if (!was_fetched_earlier(fill, chunk_output(fill->assembly, &chunk)) ||
        (fill->seeds && seeds_have(fill->seeds, &chunk)))
        return;
    chunk.size = 0;
    g_array_append_val(fill->earlier, chunk);
}

static gboolean page_is_needed(const ChunkFill *fill, guint number)
{
    const ChunkPage *page = &g_array_index(fill->index->pages, ChunkPage, number);
    const Assembly *assembly = fill->assembly;
    LayoutWalk part = layout_walk(assembly->layout, page->offset, page->size);
    while (layout_step(&part))
        if (is_in_download(fill, &assembly->outputs[part.content - assembly->layout->contents]))
            return TRUE;
    return FALSE;
}

/* Reads the next needed pages from `*page` on. */
static gboolean read_round(ChunkFill *fill, guint *page, GError **error)
{
    const GArray *all = fill->index->pages;
    g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(ChunkPage));
    guint room = fill->sample ? 1 : ROUND_PAGES;
    for (; needed->len < room && *page < all->len; ++*page) {
        if (!page_is_needed(fill, *page))
            continue;
        g_array_append_val(needed, g_array_index(all, ChunkPage, *page));
        fill->planned += g_array_index(all, ChunkPage, *page).piece.size;
    }
    g_array_set_size(fill->chunks, 0);
    g_array_set_size(fill->earlier, 0);
    return repo_read_chunk_pages(fill->assembly->source, needed, fill->chunks, fill->progress,
                                 error);
}

static gboolean drop_unwanted(ChunkFill *fill, GError **error)
{
    Chunk *chunks = (Chunk *)fill->chunks->data;
    guint kept = 0;
    for (guint i = 0; i < fill->chunks->len; i++) {
        Output *output = chunk_output(fill->assembly, &chunks[i]);
        if (!is_in_download(fill, output))
            continue;
        if (!codec_is_known(chunks[i].codec))
            return fail(error, FAIL_TOO_OLD,
                        _("This release is packed in a way that this launcher does not know. "
                          "Get a newer launcher."));
        if (chunks[i].size > fill->index->max_size ||
            !range_fits(chunks[i].offset - output->content->offset, chunks[i].size,
                        output->content->size))
            return fail_index(error);
        fill->unplanned -= chunks[i].size;
        if (output_is_pending(output))
            chunks[kept++] = chunks[i];
        else
            count_if_earlier(fill, chunks[i]);
    }
    g_array_set_size(fill->chunks, kept);
    return TRUE;
}

static gboolean is_in_place(Writer *writer, Output *output, const Chunk *chunk, guint8 *buffer)
{
    if (!output->inherited ||
        !writer_peek(writer, output, chunk->offset - output->content->offset, buffer, chunk->size))
        return FALSE;
    Digest hash = digest_of(buffer, chunk->size);
    return digest_equal(&hash, &chunk->hash);
}

/* A chunk that needs no fetching gets a size of 0. */
static gboolean take_local_batch(gpointer user, gsize batch, guint worker, GError **error)
{
    ChunkFill *fill = user;
    g_auto(Writer) writer = assembly_writer(fill->assembly, fill->progress);
    g_autofree guint8 *buffer = g_malloc(fill->index->max_size);
    gsize end = MIN(fill->chunks->len, (batch + 1) * LOCAL_BATCH);
    for (gsize i = batch * LOCAL_BATCH; i < end; i++) {
        Chunk *chunk = &g_array_index(fill->chunks, Chunk, i);
        Output *output = chunk_output(fill->assembly, chunk);
        guint64 offset = chunk->offset - output->content->offset;
        gboolean taken = TRUE;
        if (is_in_place(&writer, output, chunk, buffer))
            taken = writer_keep(&writer, output, offset, buffer, chunk->size, error);
        else if (fill->seeds && seeds_read(fill->seeds, chunk, buffer))
            taken = writer_put(&writer, output, offset, buffer, chunk->size, error);
        else
            continue;
        if (!taken)
            return FALSE;
        if (fill->first_round)
            progress_add(fill->progress, chunk->size);
        chunk->size = 0;
    }
    return TRUE;
}

static gboolean take_local(ChunkFill *fill, GError **error)
{
    Chunk *chunks = (Chunk *)fill->chunks->data;
    guint count = fill->chunks->len, kept = 0;
    guint64 candidates = 0;
    for (guint i = 0; i < count; i++)
        if (fill->seeds || chunk_output(fill->assembly, &chunks[i])->inherited)
            candidates += chunks[i].size;
    if (!candidates)
        return TRUE;

    if (fill->first_round)
        progress_begin(fill->progress, PHASE_COPY, candidates);
    if (!parallel_run((count + LOCAL_BATCH - 1) / LOCAL_BATCH, parallel_cores(), take_local_batch,
                      fill, fill->progress, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (chunks[i].size)
            chunks[kept++] = chunks[i];
        else
            count_if_earlier(fill, chunks[i]);
    g_array_set_size(fill->chunks, kept);
    return TRUE;
}

/* The download is one phase over all rounds. Until the last, its total is partly a guess. */
static gboolean fetch_rest(ChunkFill *fill, GError **error)
{
    if (fill->first_round) {
        fill->planned = 0;
        progress_begin(fill->progress, PHASE_DOWNLOAD, 0);
    }
    guint64 earlier = chunk_fetch_sort(fill->earlier);
    fill->planned += earlier + chunk_fetch_sort(fill->chunks);
    progress_add_earlier(fill->progress, earlier);
    guint64 later = (guint64)((double)fill->unplanned * fill->stored_ratio);
    progress_set_total(fill->progress, fill->planned + later);
    return chunk_fetch(fill->assembly, fill->chunks, fill->progress, error);
}

static void keep_sample(ChunkFill *fill)
{
    guint count = 0;
    for (guint64 bytes = 0; count < fill->chunks->len && bytes < fill->sample; count++)
        bytes += g_array_index(fill->chunks, Chunk, count).piece.size;
    g_array_set_size(fill->chunks, count);
}

static gboolean run_rounds(ChunkFill *fill, GError **error)
{
    Assembly *assembly = fill->assembly;
    for (guint i = 0; i < assembly->layout->count; i++)
        if (is_in_download(fill, &assembly->outputs[i]))
            fill->unplanned += assembly->layout->contents[i].size;

    assembly_begin_pass(assembly);
    for (guint page = 0; fill->unplanned && page < fill->index->pages->len;) {
        fill->first_round = page == 0;
        if (!read_round(fill, &page, error) || !drop_unwanted(fill, error) ||
            !take_local(fill, error))
            return FALSE;
        if (fill->sample)
            keep_sample(fill);
        if (!fetch_rest(fill, error))
            return FALSE;
        if (fill->sample || assembly_is_stopped(assembly))
            return TRUE;
    }
    return assembly_pending(assembly) ? fail_index(error) : TRUE;
}

static gboolean fill_some(Assembly *assembly, const Record *record, const GPtrArray *seeds,
                          guint64 sample, Progress *progress, GError **error)
{
    if (!assembly_pending(assembly))
        return TRUE;
    progress_begin(progress, PHASE_CHECK, 0);
    g_autoptr(ChunkIndex) index = repo_read_chunk_index(assembly->source, record, progress, error);
    if (!index)
        return FALSE;
    if (index->size != assembly->layout->size)
        return fail_index(error);

    /* An unknown chunker only costs the savings: the chunks themselves can still be fetched. */
    ChunkerParams params = {index->min_size, index->average_size, index->max_size};
    g_autoptr(Seeds) found = NULL;
    if (seeds && seeds->len && g_str_equal(index->chunker, CHUNKER_NAME) &&
        chunker_params_are_valid(&params)) {
        found = seeds_scan(seeds, &params, progress, error);
        if (!found)
            return FALSE;
    }

    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    g_autoptr(GArray) earlier = g_array_new(FALSE, FALSE, sizeof(Chunk));
    ChunkFill fill = {
        .assembly = assembly,
        .index = index,
        .seeds = found,
        .progress = progress,
        .chunks = chunks,
        .earlier = earlier,
        .sample = sample,
        .stored_ratio = MIN(1.0, (double)record->install_bytes /
                                     (double)MAX(1, MIN(index->size, record->size))),
    };
    return run_rounds(&fill, error);
}

gboolean assembly_fill_from_chunks(Assembly *assembly, const Record *record, const GPtrArray *seeds,
                                   Progress *progress, GError **error)
{
    return fill_some(assembly, record, seeds, 0, progress, error);
}

gboolean assembly_sample_chunks(Assembly *assembly, const Record *record, guint64 bytes,
                                Progress *progress, GError **error)
{
    return fill_some(assembly, record, NULL, bytes, progress, error);
}
