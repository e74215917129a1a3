#include "publisher/repository/release.h"

#include "base/buffer.h"
#include "fetch/documents.h"

#include <string.h>

Release *release_new(ObjectStore *store, const char *version, const Manifest *manifest)
{
    Release *release = g_new0(Release, 1);
    release->store = store;
    release->record = record_new(version);
    release->manifest = manifest_ref(manifest);
    release->chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    return release;
}

Release *release_read(ObjectStore *store, const ReleaseRef *reference, Progress *progress,
                      GError **error)
{
    g_autoptr(Release) release = g_new0(Release, 1);
    release->store = store;
    release->record = repo_read_record(&store->source, reference, progress, error);
    if (release->record)
        release->manifest = repo_read_manifest(&store->source, release->record, progress, error);
    if (release->manifest)
        release->chunks = release_read_chunks(store, release->record, NULL, progress, error);
    return release->chunks ? g_steal_pointer(&release) : NULL;
}

void release_free(Release *release)
{
    if (!release)
        return;
    g_clear_pointer(&release->chunks, g_array_unref);
    g_clear_pointer(&release->manifest, manifest_unref);
    g_clear_pointer(&release->record, record_free);
    g_free(release);
}

GArray *release_read_chunks(const ObjectStore *store, const Record *record, GArray *pages,
                            Progress *progress, GError **error)
{
    g_autoptr(ChunkIndex) index = repo_read_chunk_index(&store->source, record, progress, error);
    if (!index)
        return NULL;
    for (guint i = 0; pages && i < index->pages->len; i++)
        g_array_append_val(pages, g_array_index(index->pages, ChunkPage, i).piece);
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    if (!repo_read_chunk_pages(&store->source, index->pages, chunks, progress, error))
        return NULL;
    return g_steal_pointer(&chunks);
}

gboolean release_store(const Release *release, ReleaseRef *reference, Progress *progress,
                       GError **error)
{
    g_autoptr(GBytes) bytes = record_write(release->record);
    g_autoptr(Record) readable = record_parse(bytes, error);
    reference->version = g_strdup(release->record->version);
    reference->manifest = release->manifest->id;
    return readable &&
           object_store_put_blob(release->store, bytes, &reference->record, progress, error);
}

gboolean release_check_stored(const Release *release, Progress *progress, GError **error)
{
    g_autoptr(GArray) pieces = g_array_sized_new(FALSE, FALSE, sizeof(Piece), release->chunks->len);
    for (guint i = 0; i < release->chunks->len; i++)
        g_array_append_val(pieces, g_array_index(release->chunks, Chunk, i).piece);
    pieces_normalize(pieces);
    for (guint first = 0, count = 0; first < pieces->len; first += count) {
        const Piece *piece = &g_array_index(pieces, Piece, first);
        count = pieces_in_object(pieces, first);
        if (!progress_check(progress, error))
            return FALSE;
        if (!object_store_holds(release->store, piece, count))
            return object_store_fail_object(release->store, &piece->object, error);
    }
    return TRUE;
}

static int piece_compare(gconstpointer left, gconstpointer right)
{
    const Piece *a = left, *b = right;
    int order = memcmp(&a->object, &b->object, sizeof a->object);
    return order ? order : COMPARE(a->offset, b->offset);
}

void pieces_normalize(GArray *pieces)
{
    g_array_sort(pieces, piece_compare);
    Piece *all = (Piece *)pieces->data;
    guint kept = 0;
    for (guint i = 0; i < pieces->len; i++)
        if (all[i].size && (!kept || memcmp(&all[kept - 1], &all[i], sizeof *all) != 0))
            all[kept++] = all[i];
    g_array_set_size(pieces, kept);
}

guint pieces_in_object(const GArray *pieces, guint first)
{
    const Piece *all = (const Piece *)pieces->data;
    guint end = first + 1;
    while (end < pieces->len && digest_equal(&all[end].object, &all[first].object))
        end++;
    return end - first;
}

gboolean release_list_payloads(const ObjectStore *store, const RecordPatch *patch, GArray *pieces,
                               Progress *progress, GError **error)
{
    g_autoptr(PatchTable) table = repo_read_patch_table(&store->source, patch, progress, error);
    if (!table)
        return FALSE;
    for (guint i = 0; i < table->manifest->len; i++)
        g_array_append_val(pieces, g_array_index(table->manifest, PatchSegment, i).payload);
    for (guint i = 0; i < table->contents->len; i++)
        g_array_append_val(pieces, g_array_index(table->contents, PatchSegment, i).payload);
    return TRUE;
}
