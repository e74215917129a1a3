#include "publisher/make/repack.h"

#include "base/buffer.h"
#include "fetch/documents.h"
#include "publisher/make/pack.h"
#include "publisher/make/pack_components.h"
#include "publisher/make/pack_writer.h"

typedef struct {
    ObjectStore *store;
    const GPtrArray *heads;
    Progress *progress;
    GArray *pieces;    /* Piece: the chunks that are in use, and later only those that move */
    Piece *moved;      /* the new place of each */
    GHashTable *moves; /* a Piece of `pieces` -> its new place */
    PackWriter *writer;
    GHashTable *owners; /* a stored hash -> its ComponentSet, in the first release that has one */
} Repacker;

static void repacker_clear(Repacker *repacker)
{
    pack_writer_free(repacker->writer);
    g_hash_table_unref(repacker->moves);
    g_hash_table_unref(repacker->owners);
    g_free(repacker->moved);
    g_array_unref(repacker->pieces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repacker, repacker_clear)

static guint place_hash(gconstpointer piece)
{
    return digest_hash(&((const Piece *)piece)->hash);
}

static gboolean place_equal(gconstpointer left, gconstpointer right)
{
    const Piece *a = left, *b = right;
    return a->offset == b->offset && digest_equal(&a->object, &b->object);
}

typedef gboolean (*ReleaseStep)(Repacker *repacker, ChannelHead *head, Release *release,
                                GError **error);

static gboolean for_each_release(Repacker *repacker, ReleaseStep step, GError **error)
{
    for (guint i = 0; i < repacker->heads->len; i++) {
        ChannelHead *head = repacker->heads->pdata[i];
        if (head->store != repacker->store)
            continue;
        g_autoptr(GPtrArray) references = channel_head_releases(head);
        for (guint r = 0; r < references->len; r++) {
            g_autoptr(Release) release =
                release_read(head->store, references->pdata[r], repacker->progress, error);
            if (!release || !step(repacker, head, release, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean note_chunks(Repacker *repacker, ChannelHead *head, Release *release, GError **error)
{
    g_autoptr(Layout) whole = layout_whole(release->manifest);
    g_auto(ChunkComponents) of = chunk_components_find(release, whole);
    for (guint i = 0; i < release->chunks->len; i++) {
        const Piece *piece = &g_array_index(release->chunks, Chunk, i).piece;
        g_array_append_vals(repacker->pieces, piece, 1);
        if (of.sets[i] && !g_hash_table_contains(repacker->owners, &piece->hash))
            g_hash_table_insert(repacker->owners, g_memdup2(&piece->hash, sizeof(Digest)),
                                g_memdup2(&of.sets[i], sizeof(ComponentSet)));
    }
    pieces_normalize(repacker->pieces);
    return TRUE;
}

/* Drops the pieces of packs whose every byte is in use, and gives the bytes of the others. */
static guint64 drop_full_packs(Repacker *repacker)
{
    GArray *moving = g_array_new(FALSE, FALSE, sizeof(Piece));
    guint64 total = 0;
    for (guint first = 0, count = 0; first < repacker->pieces->len; first += count) {
        const Piece *pieces = &g_array_index(repacker->pieces, Piece, first);
        count = pieces_in_object(repacker->pieces, first);
        guint64 used = 0;
        for (guint i = 0; i < count; i++)
            used += pieces[i].size + object_store_overhead(repacker->store);
        const StorageEntry *listed = g_hash_table_lookup(repacker->store->objects, &pieces->object);
        if (listed && used < listed->size) {
            g_array_append_vals(moving, pieces, count);
            total += used;
        }
    }
    g_array_unref(repacker->pieces);
    repacker->pieces = moving;
    return total;
}

static ComponentSet owner_of(const Repacker *repacker, const Piece *piece)
{
    const ComponentSet *set = g_hash_table_lookup(repacker->owners, &piece->hash);
    return set ? *set : 0;
}

static int by_owner(gconstpointer left, gconstpointer right, gpointer repacker)
{
    ComponentSet a = owner_of(repacker, left), b = owner_of(repacker, right);
    return COMPARE(a, b);
}

/* Each component's chunks get packs of their own again. */
static gboolean move_chunk(gpointer user, guint index, const guint8 *data, GError **error)
{
    Repacker *repacker = user;
    Piece *piece = &g_array_index(repacker->pieces, Piece, index);
    if (index && by_owner(piece - 1, piece, repacker) &&
        !pack_writer_flush(repacker->writer, error))
        return FALSE;
    repacker->moved[index] = *piece;
    g_hash_table_insert(repacker->moves, piece, &repacker->moved[index]);
    progress_add(repacker->progress, piece->size);
    return pack_writer_add(repacker->writer, data, &repacker->moved[index], error);
}

static gboolean follow_moves(Repacker *repacker, ChannelHead *head, Release *release,
                             GError **error)
{
    gboolean has_moved = FALSE;
    for (guint i = 0; i < release->chunks->len; i++) {
        Piece *piece = &g_array_index(release->chunks, Chunk, i).piece;
        const Piece *moved = g_hash_table_lookup(repacker->moves, piece);
        if (moved)
            *piece = *moved;
        has_moved |= moved != NULL;
    }
    if (!has_moved)
        return TRUE;
    g_auto(ReleaseRef) reference = {0};
    if (!pack_index(release, repacker->progress, error) ||
        !release_store(release, &reference, repacker->progress, error))
        return FALSE;
    channel_head_set_record(head, reference.version, &reference.record);
    return TRUE;
}

gboolean repack_store(Repository *repository, ObjectStore *store, GError **error)
{
    Progress *progress = repository_progress(repository);
    g_auto(Repacker) repacker = {
        .store = store,
        .heads = repository_catalog(repository)->heads,
        .progress = progress,
        .pieces = g_array_new(FALSE, FALSE, sizeof(Piece)),
        .moves = g_hash_table_new(place_hash, place_equal),
        .writer = pack_writer_new(store, progress),
        .owners = g_hash_table_new_full(digest_hash, digest_equal, g_free, g_free),
    };
    if (!for_each_release(&repacker, note_chunks, error))
        return FALSE;
    guint64 bytes = drop_full_packs(&repacker);
    if (!bytes)
        return TRUE;
    progress_begin(progress, PHASE_PACK, bytes);
    g_array_sort_with_data(repacker.pieces, by_owner, &repacker);
    repacker.moved = g_new(Piece, repacker.pieces->len);
    return repo_read_pieces(&store->source, (const Piece *)repacker.pieces->data,
                            repacker.pieces->len, move_chunk, &repacker, progress, error) &&
           pack_writer_flush(repacker.writer, error) &&
           for_each_release(&repacker, follow_moves, error);
}
