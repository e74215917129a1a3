#include "publisher/repository/reachable.h"

#include "fetch/documents.h"
#include "publisher/repository/recipes.h"
#include "publisher/repository/release.h"

/* The walk of one channel head's history, or of one release. Many run at once. */
typedef struct {
    Reachable *reachable; /* its own */
    const ObjectStore *store;
    Progress *progress;
    Owner owner;
    ChannelHead *head;
    const ReleaseRef *release;
} Walk;

static Reachable *reachable_new(void)
{
    Reachable *reachable = g_new0(Reachable, 1);
    reachable->objects = g_hash_table_new_full(digest_hash, digest_equal, g_free, g_free);
    return reachable;
}

static void walk_clear(gpointer walk)
{
    reachable_free(((Walk *)walk)->reachable);
}

static GArray *walks_new(void)
{
    GArray *walks = g_array_new(FALSE, FALSE, sizeof(Walk));
    g_array_set_clear_func(walks, walk_clear);
    return walks;
}

static void add_object(Walk *walk, const Digest *object)
{
    if (!g_hash_table_contains(walk->reachable->objects, object))
        g_hash_table_insert(walk->reachable->objects, g_memdup2(object, sizeof *object),
                            g_memdup2(&walk->owner, sizeof walk->owner));
}

static void add_blob(Walk *walk, const Blob *blob)
{
    for (guint i = 0; i < blob->count; i++)
        add_object(walk, &blob->parts[i].hash);
}

static void add_pictures(Walk *walk, const Pictures *pictures)
{
    for (guint i = 0; i < pictures_count(pictures); i++)
        add_blob(walk, &((const Picture *)pictures->pdata[i])->object);
}

static void add_news(Walk *walk, const History *history)
{
    for (guint i = 0; history && i < history->news->len; i++)
        add_pictures(walk, ((const News *)history->news->pdata[i])->pictures);
}

static void add_pieces(Walk *walk, const GArray *pieces)
{
    for (guint i = 0; i < pieces->len; i++)
        if (g_array_index(pieces, Piece, i).size)
            add_object(walk, &g_array_index(pieces, Piece, i).object);
}

/* A fault of the repository is a gap. Any other, such as the network's, ends the walk. */
static gboolean note_gap(Walk *walk, GError **cause, GError **error)
{
    if (!fail_is(*cause, FAIL_DAMAGED) && !fail_is(*cause, FAIL_UNTRUSTED) &&
        !fail_is(*cause, FAIL_TOO_OLD))
        return fail_with(error, cause);
    if (!walk->reachable->gap)
        walk->reachable->gap = g_steal_pointer(cause);
    return TRUE;
}

static gboolean walk_chunks(Walk *walk, const Record *record, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_autoptr(GArray) chunks =
        release_read_chunks(walk->store, record, pages, walk->progress, &cause);
    add_pieces(walk, pages);
    if (!chunks)
        return note_gap(walk, &cause, error);
    for (guint i = 0; i < chunks->len; i++)
        add_object(walk, &g_array_index(chunks, Chunk, i).piece.object);
    return TRUE;
}

static gboolean walk_patch(Walk *walk, const RecordPatch *patch, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GArray) payloads = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (!release_list_payloads(walk->store, patch, payloads, walk->progress, &cause))
        return note_gap(walk, &cause, error);
    add_pieces(walk, payloads);
    return TRUE;
}

static gboolean walk_release(gpointer walks, gsize index, guint worker, GError **error)
{
    Walk *walk = &g_array_index((GArray *)walks, Walk, index);
    const ReleaseRef *release = walk->release;
    add_blob(walk, &release->record);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Record) record =
        repo_read_record(&walk->store->source, release, walk->progress, &cause);
    if (!record)
        return note_gap(walk, &cause, error);
    const Digest *recipe = recipes_find_object(walk->store, record);
    if (recipe)
        add_object(walk, recipe);
    add_pictures(walk, record->pictures);
    add_blob(walk, &record->manifest);
    add_blob(walk, &record->chunk_index);
    if (!walk_chunks(walk, record, error))
        return FALSE;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        add_blob(walk, &patch->table);
        if (!walk_patch(walk, patch, error))
            return FALSE;
    }
    return TRUE;
}

/* It needs no key. Its table tells the encrypted objects, and the plain ones that they lean on. */
static gboolean walk_lock(gpointer walks, gsize index, guint worker, GError **error)
{
    Walk *walk = &g_array_index((GArray *)walks, Walk, index);
    const ChannelHead *head = walk->head;
    if (!head->file)
        return TRUE;
    if (head->file->unlocked)
        add_blob(walk, &head->file->unlocked->table);
    if (!channel_head_has_lock(head, NULL))
        return TRUE;
    const NextRelease *next = head->file->next;
    walk->owner.version = next->release.version;
    add_blob(walk, &next->lock->table);
    g_autoptr(GError) cause = NULL;
    if (next->lock->key) {
        add_blob(walk, &next->release.record);
        g_autoptr(Record) record =
            repo_read_record(&walk->store->source, &next->release, walk->progress, &cause);
        if (record)
            add_pictures(walk, record->pictures);
        else if (!note_gap(walk, &cause, error))
            return FALSE;
        g_clear_error(&cause);
    }
    g_autoptr(LockTable) table =
        locked_objects_read_table(&walk->store->source, next->lock, walk->progress, &cause);
    if (!table)
        return note_gap(walk, &cause, error);
    add_pieces(walk, table->parts);
    for (guint i = 0; i < table->shared->len; i++)
        add_object(walk, &g_array_index(table->shared, Digest, i));
    return TRUE;
}

static gboolean walk_history(gpointer walks, gsize index, guint worker, GError **error)
{
    Walk *walk = &g_array_index((GArray *)walks, Walk, index);
    g_autoptr(GError) cause = NULL;
    if (!channel_head_load(walk->head, walk->store->now, walk->progress, &cause) &&
        !note_gap(walk, &cause, error))
        return FALSE;
    if (walk->head->file) {
        add_blob(walk, &walk->head->file->history);
        add_blob(walk, &walk->head->file->routes);
    }
    add_news(walk, walk->head->history);
    return TRUE;
}

/* `records` has the first part of each record that is planned already. */
static void plan_releases(GArray *walks, const Walk *history, GHashTable *records)
{
    if (!history->head->file)
        return;
    g_autoptr(GPtrArray) releases = channel_head_releases(history->head);
    for (guint i = 0; i < releases->len; i++) {
        const ReleaseRef *release = releases->pdata[i];
        const Blob *planned = g_hash_table_lookup(records, &release->record.parts[0].hash);
        if (planned && blob_equal(planned, &release->record))
            continue;
        g_hash_table_insert(records, (gpointer)&release->record.parts[0].hash,
                            (gpointer)&release->record);
        Walk walk = *history;
        walk.reachable = reachable_new();
        walk.owner.version = release->version;
        walk.release = release;
        g_array_append_val(walks, walk);
    }
}

/* In the order of the walks, so that the owners and the gap do not depend on which ended first. */
static void merge(Reachable *all, const GArray *walks)
{
    for (guint i = 0; i < walks->len; i++) {
        Reachable *part = g_array_index(walks, Walk, i).reachable;
        if (!all->gap)
            all->gap = g_steal_pointer(&part->gap);
        GHashTableIter each;
        gpointer object = NULL, owner = NULL;
        g_hash_table_iter_init(&each, part->objects);
        while (g_hash_table_iter_next(&each, &object, &owner)) {
            if (g_hash_table_contains(all->objects, object))
                continue;
            g_hash_table_iter_steal(&each);
            g_hash_table_insert(all->objects, object, owner);
        }
    }
}

static GError *find_closed_gap(const Catalog *catalog, const ObjectStore *store)
{
    GError *gap = NULL;
    if (!store->mark)
        object_store_fail_mark(store, &gap);
    for (guint i = 0; !gap && i < catalog->heads->len; i++) {
        ChannelHead *head = catalog->heads->pdata[i];
        if (head->store == store && !catalog_load_head(catalog, head, &gap))
            break;
    }
    return gap;
}

/* Listed again, for the objects of a push that ended between the listing and the channel files. */
static Reachable *list_closed(const Catalog *catalog, const ObjectStore *store, GError **error)
{
    g_autoptr(GPtrArray) entries =
        storage_list(store->storage, store->prefix, catalog->progress, error);
    if (!entries)
        return NULL;
    Reachable *reachable = reachable_new();
    reachable->gap = find_closed_gap(catalog, store);
    for (guint i = 0; i < entries->len; i++) {
        Digest object;
        if (object_store_is_object(store, ((const StorageEntry *)entries->pdata[i])->path, &object))
            g_hash_table_insert(reachable->objects, g_memdup2(&object, sizeof object),
                                g_new0(Owner, 1));
    }
    return reachable;
}

Reachable *reachable_walk(Repository *repository, const ObjectStore *store, GError **error)
{
    if (store->is_closed)
        return list_closed(repository_catalog(repository), store, error);
    return reachable_walk_heads(repository_catalog(repository)->heads, store,
                                repository_progress(repository), error);
}

Reachable *reachable_walk_heads(const GPtrArray *heads, const ObjectStore *store,
                                Progress *progress, GError **error)
{
    g_autoptr(GArray) histories = walks_new();
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        if (head->store == store)
            g_array_append_vals(histories, &(Walk){reachable_new(), store, progress, {head}, head},
                                1);
    }
    if (!storage_run(store->storage, histories->len, walk_history, histories, progress, error))
        return NULL;

    g_autoptr(GArray) releases = walks_new();
    g_autoptr(GHashTable) records = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < histories->len; i++)
        plan_releases(releases, &g_array_index(histories, Walk, i), records);
    if (!storage_run(store->storage, releases->len, walk_release, releases, progress, error))
        return NULL;

    g_autoptr(Reachable) reachable = reachable_new();
    merge(reachable, histories);
    merge(reachable, releases);
    /* Last, so that a shared pack counts as the live release's. */
    if (!storage_run(store->storage, histories->len, walk_lock, histories, progress, error))
        return NULL;
    merge(reachable, histories);
    return g_steal_pointer(&reachable);
}

Reachable *reachable_walk_release(const ObjectStore *store, const ReleaseRef *release,
                                  const History *papers, Progress *progress, GError **error)
{
    g_autoptr(GArray) walks = walks_new();
    g_array_append_vals(walks, &(Walk){reachable_new(), store, progress, .release = release}, 1);
    Walk *walk = &g_array_index(walks, Walk, 0);
    add_news(walk, papers);
    if (!walk_release(walks, 0, 0, error) ||
        (walk->reachable->gap && !fail_with(error, &walk->reachable->gap)))
        return NULL;
    return g_steal_pointer(&walk->reachable);
}

Reachable *reachable_walk_whole(Repository *repository, const ObjectStore *store, GError **error)
{
    g_autoptr(Reachable) reachable = reachable_walk(repository, store, error);
    if (reachable && reachable->gap) {
        fail_with(error, &reachable->gap);
        return NULL;
    }
    return g_steal_pointer(&reachable);
}

void reachable_free(Reachable *reachable)
{
    if (!reachable)
        return;
    g_hash_table_unref(reachable->objects);
    g_clear_error(&reachable->gap);
    g_free(reachable);
}
