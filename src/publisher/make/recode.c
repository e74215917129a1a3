#include "publisher/make/recode.h"

#include "fetch/documents.h"
#include "publisher/make/lock.h"
#include "publisher/make/pack.h"
#include "publisher/make/pack_components.h"
#include "publisher/make/pack_writer.h"
#include "publisher/repository/picture_objects.h"
#include "publisher/repository/recipes.h"

typedef struct {
    Piece before, after;
} PieceMove;

typedef struct {
    ObjectStore *from, *to;
    Progress *progress;
    GHashTable *moves; /* PieceMove, found by the hash of `before` */
    PackWriter *writer;
    GHashTable *shared; /* for a locked release, the moves of the others; else NULL */
    const Piece *reading;
    /* A patch's objects stay apart: each is one component's, or a payload that may be reused. */
    gboolean apart;
} Recoder;

static guint move_hash(gconstpointer piece)
{
    return digest_hash(&((const Piece *)piece)->hash);
}

static gboolean move_equal(gconstpointer left, gconstpointer right)
{
    const Piece *a = left, *b = right;
    return a->offset == b->offset && a->size == b->size && digest_equal(&a->object, &b->object);
}

static GHashTable *moves_new(void)
{
    return g_hash_table_new_full(move_hash, move_equal, g_free, NULL);
}

static const PieceMove *find_move(const Recoder *recoder, const Piece *piece)
{
    const PieceMove *move = recoder->shared ? g_hash_table_lookup(recoder->shared, piece) : NULL;
    return move ? move : g_hash_table_lookup(recoder->moves, piece);
}

static gboolean write_piece(gpointer user, guint index, const guint8 *data, GError **error)
{
    Recoder *recoder = user;
    const Piece *piece = &recoder->reading[index];
    PieceMove *move = g_memdup2(&(PieceMove){*piece, *piece}, sizeof *move);
    g_hash_table_add(recoder->moves, move);
    progress_add(recoder->progress, piece->size);
    if (recoder->apart && index && !digest_equal(&piece[-1].object, &piece->object) &&
        !pack_writer_flush(recoder->writer, error))
        return FALSE;
    return pack_writer_add(recoder->writer, data, &move->after, error);
}

/* Stores those of `pieces` (pointers to Piece) that have not moved yet, and updates them all. */
static gboolean move_pieces(Recoder *recoder, const GPtrArray *pieces, GError **error)
{
    g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (guint i = 0; i < pieces->len; i++)
        if (!find_move(recoder, pieces->pdata[i]))
            g_array_append_vals(fresh, pieces->pdata[i], 1);
    pieces_normalize(fresh);
    recoder->reading = (const Piece *)fresh->data;
    if (!repo_read_pieces(&recoder->from->source, recoder->reading, fresh->len, write_piece,
                          recoder, recoder->progress, error) ||
        !pack_writer_flush(recoder->writer, error))
        return FALSE;
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = pieces->pdata[i];
        const PieceMove *move = find_move(recoder, piece);
        if (piece->size && !move)
            return object_store_fail_object(recoder->from, &piece->object, error);
        if (move)
            *piece = move->after;
    }
    return TRUE;
}

/* Each component's chunks get packs of their own again. */
static gboolean move_chunks(Recoder *recoder, const Release *release, GError **error)
{
    g_autoptr(Layout) whole = layout_whole(release->manifest);
    g_auto(ChunkComponents) of = chunk_components_find(release, whole);
    g_autoptr(GPtrArray) chunks = g_ptr_array_new(), pieces = g_ptr_array_new();
    for (guint i = 0; i < release->chunks->len; i++)
        g_ptr_array_add(chunks, &g_array_index(release->chunks, Chunk, i));
    chunk_components_sort(&of, chunks);
    for (guint i = 0; i < chunks->len; i++) {
        Chunk *chunk = chunks->pdata[i];
        g_ptr_array_add(pieces, &chunk->piece);
        if (i + 1 < chunks->len &&
            chunk_components_of(&of, chunks->pdata[i + 1]) == chunk_components_of(&of, chunk))
            continue;
        if (!move_pieces(recoder, pieces, error))
            return FALSE;
        g_ptr_array_set_size(pieces, 0);
    }
    return TRUE;
}

static gboolean move_patch(Recoder *recoder, RecordPatch *patch, GError **error)
{
    g_autoptr(PatchTable) table =
        repo_read_patch_table(&recoder->from->source, patch, recoder->progress, error);
    if (!table)
        return FALSE;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    GArray *const lists[] = {table->manifest, table->contents};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            g_ptr_array_add(pieces, &g_array_index(lists[list], PatchSegment, i).payload);
    recoder->apart = TRUE;
    gboolean moved = move_pieces(recoder, pieces, error);
    recoder->apart = FALSE;
    if (!moved)
        return FALSE;
    g_autoptr(GBytes) bytes = patch_table_write(table);
    patch->bytes = patch->bytes - blob_size(&patch->table) + g_bytes_get_size(bytes);
    return object_store_put_blob(recoder->to, bytes, &patch->table, recoder->progress, error);
}

static gboolean move_blob(const Recoder *recoder, Blob *blob, gsize limit, GError **error)
{
    g_autoptr(GBytes) bytes =
        repo_read_blob(&recoder->from->source, blob, limit, recoder->progress, error);
    return bytes && object_store_put_blob(recoder->to, bytes, blob, recoder->progress, error);
}

static gboolean move_release(Recoder *recoder, ChannelHead *head, const ReleaseRef *reference,
                             GError **error)
{
    Progress *progress = recoder->progress;
    g_autoptr(Release) release = release_read(recoder->from, reference, progress, error);
    if (!release || !move_chunks(recoder, release, error) ||
        !move_blob(recoder, &release->record->manifest, MANIFEST_MAX_SIZE, error))
        return FALSE;
    for (guint i = 0; i < release->record->patches->len; i++)
        if (!move_patch(recoder, release->record->patches->pdata[i], error))
            return FALSE;
    const Release original = *release;
    release->store = recoder->to;
    g_auto(ReleaseRef) moved = {0};
    if (!picture_objects_store(release->record->pictures, recoder->from, recoder->to, progress,
                               error) ||
        !recipes_copy(&original, release, progress, error) ||
        !pack_index(release, progress, error) || !release_store(release, &moved, progress, error))
        return FALSE;
    channel_head_set_record(head, moved.version, &moved.record);
    return TRUE;
}

/* The newest release goes first, so that its chunks lie together. */
static gboolean move_head(Recoder *recoder, ChannelHead *head, GError **error)
{
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    for (guint i = 0; i < releases->len; i++)
        if (!move_release(recoder, head, releases->pdata[i], error))
            return FALSE;
    if (!picture_objects_move_news(head->history, recoder->from, recoder->to, recoder->progress,
                                   error))
        return FALSE;
    channel_head_move(head, recoder->to);
    return TRUE;
}

/* Its own pieces stay out of the others' moves, as nothing else can read them. */
static gboolean move_lock(const Recoder *others, Repository *repository, ChannelHead *head,
                          GError **error)
{
    NextRelease *next = head->file->next;
    g_autoptr(LockedStore) old = g_steal_pointer(&head->locked);
    head->locked = locked_store_new(others->to, old, others->progress, error);
    if (!head->locked)
        return FALSE;
    release_lock_free(next->lock);
    next->lock = g_new0(ReleaseLock, 1);
    g_autoptr(GHashTable) moves = moves_new();
    g_autoptr(PackWriter) writer = pack_writer_new(head->locked->view, others->progress);
    Recoder recoder = {old->view, head->locked->view, others->progress, moves,
                       writer,    others->moves};
    return move_release(&recoder, head, &next->release, error) &&
           lock_store(repository, head, error);
}

static guint64 stored_bytes(const ObjectStore *store)
{
    guint64 bytes = 0;
    GHashTableIter each;
    gpointer entry = NULL;
    g_hash_table_iter_init(&each, store->objects);
    while (g_hash_table_iter_next(&each, NULL, &entry))
        bytes += ((const StorageEntry *)entry)->size;
    return bytes;
}

gboolean recode_heads(Repository *repository, ObjectStore *from, ObjectStore *to, GError **error)
{
    const GPtrArray *heads = repository_catalog(repository)->heads;
    Progress *progress = repository_progress(repository);
    g_autoptr(GHashTable) moves = moves_new();
    g_autoptr(PackWriter) writer = pack_writer_new(to, progress);
    Recoder recoder = {from, to, progress, moves, writer};
    progress_begin(progress, PHASE_PACK, stored_bytes(from));
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        if (head->store == from && !move_head(&recoder, head, error))
            return FALSE;
    }
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        if (head->store == to && channel_head_is_locked(head) &&
            !move_lock(&recoder, repository, head, error))
            return FALSE;
    }
    return TRUE;
}
