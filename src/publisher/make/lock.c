#include "publisher/make/lock.h"

#include "fetch/documents.h"
#include "fetch/layout.h"
#include "format/selection.h"
#include "publisher/make/pack_writer.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/reachable.h"
#include "publisher/repository/recipes.h"

#include <string.h>

typedef struct {
    ChannelHead *head;
    LockedStore *locked;
    Progress *progress;
    Record *record;
    GArray *payloads; /* Piece, as stored: those of every patch, normalized */
    PackWriter *writer;
    GPtrArray *parts;    /* Piece */
    GArray *objects;     /* LockedObject */
    GHashTable *shared;  /* Digest */
    GHashTable *damaged; /* Digest: encrypted packs whose parts must move */
    LockTable *table;
} Locker;

static void locker_clear(Locker *locker)
{
    pack_writer_free(locker->writer);
    lock_table_free(locker->table);
    g_hash_table_unref(locker->damaged);
    g_hash_table_unref(locker->shared);
    g_array_unref(locker->objects);
    g_ptr_array_unref(locker->parts);
    g_array_unref(locker->payloads);
    record_free(locker->record);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Locker, locker_clear)

static int digest_compare(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Digest));
}

/* In a fixed order, so that the same release gives the same table. */
static GArray *sorted_keys(GHashTable *digests)
{
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(Digest));
    GHashTableIter each;
    gpointer digest = NULL;
    g_hash_table_iter_init(&each, digests);
    while (g_hash_table_iter_next(&each, &digest, NULL))
        g_array_append_vals(sorted, digest, 1);
    g_array_sort(sorted, digest_compare);
    return sorted;
}

static void append_blob(GArray *pieces, const Blob *blob)
{
    for (guint i = 0; i < blob->count; i++) {
        Piece piece = blob_piece(blob, i);
        g_array_append_val(pieces, piece);
    }
}

static void make_stored(const Locker *locker, GArray *pieces, guint first)
{
    for (Piece *piece = &g_array_index(pieces, Piece, first); first++ < pieces->len; piece++)
        piece->size += piece->size ? object_store_overhead(locker->locked->view) : 0;
}

/* Appends the stored ranges of a patch's table and payloads. */
static gboolean list_patch(const Locker *locker, const RecordPatch *patch, GArray *pieces,
                           GError **error)
{
    guint first = pieces->len;
    append_blob(pieces, &patch->table);
    if (!release_list_payloads(locker->locked->view, patch, pieces, locker->progress, error))
        return FALSE;
    make_stored(locker, pieces, first);
    return TRUE;
}

/* A part ends where a payload does, so that an install downloads only its own patch. */
static gboolean encrypt_object(Locker *locker, const Digest *object, GError **error)
{
    g_autoptr(GBytes) bytes =
        object_store_get(locker->locked->view, object, locker->progress, error);
    if (!bytes)
        return FALSE;
    const Piece *payload = (const Piece *)locker->payloads->data;
    guint left = locker->payloads->len;
    for (gsize at = 0, size = g_bytes_get_size(bytes); at < size;) {
        while (left && (digest_compare(&payload->object, object) < 0 ||
                        (digest_equal(&payload->object, object) &&
                         payload->offset + payload->size <= at))) {
            payload++;
            left--;
        }
        gsize end = MIN(size, at + LOCK_PART_MAX_SIZE);
        if (left && digest_equal(&payload->object, object))
            end = MIN(end, payload->offset + (payload->offset > at ? 0 : payload->size));
        g_autoptr(GBytes) plain = g_bytes_new_from_bytes(bytes, at, end - at);
        Piece *part = g_new0(Piece, 1);
        g_ptr_array_add(locker->parts, part);
        if (!pack_writer_add_bytes(locker->writer, plain, part, error))
            return FALSE;
        at = end;
    }
    return TRUE;
}

/* Only what the command has made again is checked, as only that could be mended. */
static void find_damaged_packs(const Locker *locker)
{
    LockedStore *locked = locker->locked;
    const ObjectStore *encrypted = object_store_with_secret(locked->real, &locked->key);
    for (guint i = 0; locked->stored && i < locked->stored->objects->len; i++) {
        const LockedObject *stored = &g_array_index(locked->stored->objects, LockedObject, i);
        Piece *parts = &g_array_index(locked->stored->table->parts, Piece, stored->first);
        guint count = locked_store_has_written(locked, &stored->object) ? stored->count : 0;
        for (guint part = 0; part < count; part++)
            if (!object_store_holds(encrypted, &parts[part], 1))
                g_hash_table_add(locker->damaged, &parts[part].object);
    }
}

static gboolean keep_parts(Locker *locker, const LockedObject *stored)
{
    const Piece *parts = &g_array_index(locker->locked->stored->table->parts, Piece, stored->first);
    for (guint i = 0; i < stored->count; i++)
        if (g_hash_table_contains(locker->damaged, &parts[i].object))
            return FALSE;
    for (guint i = 0; i < stored->count; i++)
        g_ptr_array_add(locker->parts, g_memdup2(&parts[i], sizeof *parts));
    return TRUE;
}

static void share(const Locker *locker, const Digest *object)
{
    g_hash_table_add(locker->shared, g_memdup2(object, sizeof *object));
}

static gboolean add_object(Locker *locker, const Digest *name, GError **error)
{
    const LockedStore *locked = locker->locked;
    const LockedObject *stored = locked->stored ? locked_objects_find(locked->stored, name) : NULL;
    if (!stored && !locked_store_has_written(locked, name)) {
        share(locker, name);
        return TRUE;
    }
    LockedObject object = {.object = *name, .first = locker->parts->len};
    if (!(stored && keep_parts(locker, stored)) && !encrypt_object(locker, name, error))
        return FALSE;
    object.count = locker->parts->len - object.first;
    for (guint i = object.first; i < locker->parts->len; i++)
        object.size += ((const Piece *)locker->parts->pdata[i])->size;
    g_array_append_val(locker->objects, object);
    return TRUE;
}

static gboolean add_objects(Locker *locker, const Digest *recipe, GError **error)
{
    for (guint i = 0; i < locker->record->patches->len; i++)
        if (!list_patch(locker, locker->record->patches->pdata[i], locker->payloads, error))
            return FALSE;
    pieces_normalize(locker->payloads);
    g_autoptr(Reachable) reachable =
        reachable_walk_release(locker->locked->view, &locker->head->file->next->release,
                               locker->locked->papers, locker->progress, error);
    if (!reachable)
        return FALSE;
    find_damaged_packs(locker);
    g_autoptr(GArray) names = sorted_keys(reachable->objects);
    for (guint i = 0; i < names->len; i++) {
        const Digest *name = &g_array_index(names, Digest, i);
        if (!(recipe && digest_equal(name, recipe)) && !add_object(locker, name, error))
            return FALSE;
    }
    if (!pack_writer_flush(locker->writer, error))
        return FALSE;
    for (guint i = 0; i < locker->parts->len; i++)
        g_array_append_vals(locker->table->parts, locker->parts->pdata[i], 1);
    return TRUE;
}

/*
 * Which packs the release leans on would tell what it drops, so the table lists all those of the
 * release that it was packed against: the live one, or after a hotfix the one that was live.
 */
static void list_shared(const Locker *locker)
{
    const ChannelHead *head = locker->head;
    g_autoptr(Record) live =
        repo_read_record(&head->store->source, &head->file->current, locker->progress, NULL);
    g_autoptr(GArray) chunks =
        live ? release_read_chunks(head->store, live, NULL, locker->progress, NULL) : NULL;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (guint i = 0; chunks && i < chunks->len; i++)
        g_array_append_val(pieces, g_array_index(chunks, Chunk, i).piece);
    for (guint i = 0; live && i < live->patches->len; i++) {
        const RecordPatch *patch = live->patches->pdata[i];
        if (record_patch_is_install(patch) &&
            release_list_payloads(head->store, patch, pieces, locker->progress, NULL))
            append_blob(pieces, &patch->table);
    }
    g_autoptr(GHashTable) packs = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < pieces->len; i++) {
        Digest *pack = &g_array_index(pieces, Piece, i).object;
        if (g_hash_table_add(packs, pack))
            share(locker, pack);
    }
    const LockedObjects *stored = locker->locked->stored;
    gboolean leans_on_older = g_hash_table_size(locker->shared) > g_hash_table_size(packs);
    for (guint i = 0; leans_on_older && stored && i < stored->table->shared->len; i++)
        share(locker, &g_array_index(stored->table->shared, Digest, i));
    g_array_unref(locker->table->shared);
    locker->table->shared = sorted_keys(locker->shared);
}

/* Lists the parts that the stored ranges touch. */
static void find_parts(const Locker *locker, GArray *pieces, GArray *numbers)
{
    pieces_normalize(pieces);
    /* The objects are in the same order as the pieces, so the numbers ascend. */
    for (guint i = 0, next = 0, index = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        if (!g_array_binary_search(locker->objects, &piece->object, digest_compare, &index))
            continue;
        LockedRun run =
            locked_objects_run(locker->table, &g_array_index(locker->objects, LockedObject, index),
                               piece->offset, piece->size);
        for (next = MAX(next, run.first); next < run.first + run.count; next++)
            g_array_append_val(numbers, next);
    }
}

static void append_payloads(GArray *pieces, const GArray *segments, guint64 offset, guint64 size)
{
    for (guint i = 0; i < segments->len; i++) {
        const PatchSegment *segment = &g_array_index(segments, PatchSegment, i);
        if (segment->offset >= offset && segment->offset - offset < size)
            g_array_append_val(pieces, segment->payload);
    }
}

/* Empties `pieces`, which are not in their stored form yet. */
static LockGroup *add_group(const Locker *locker, const Digest *from, GArray *pieces)
{
    LockGroup *group = lock_table_add_group(locker->table, from);
    make_stored(locker, pieces, 0);
    find_parts(locker, pieces, group->preload.numbers);
    g_array_set_size(pieces, 0);
    return group;
}

static void say_who_wants(LockGroup *group, const LayoutGroup *contents, const Manifest *manifest,
                          const Manifest *old)
{
    group->reads = contents->reads;
    group->known = manifest_map_components(manifest, contents->components, old);
    group->by_default = !contents->components;
    for (guint i = 0, languages = 0; i < manifest->components->len; i++) {
        const Component *component = manifest_component(manifest, i);
        if (!(contents->components & component_bit(i)) ||
            manifest_find_component(old, component->name) >= 0)
            continue;
        group->by_default |= component->by_default;
        if (*component->language)
            group->languages[languages++] = g_strdup(component->language);
    }
}

/* NULL when the channel no longer has that build. */
static Manifest *read_old_manifest(const Locker *locker, const Digest *id)
{
    const RepoSource *source = &locker->head->store->source;
    g_autoptr(GPtrArray) releases = channel_head_releases(locker->head);
    for (guint i = 0; i < releases->len; i++) {
        const ReleaseRef *release = releases->pdata[i];
        g_autoptr(Record) record = digest_equal(&release->manifest, id)
                                       ? repo_read_record(source, release, locker->progress, NULL)
                                       : NULL;
        if (record)
            return repo_read_manifest(source, record, locker->progress, NULL);
    }
    return NULL;
}

/* The first group has the documents, which every install needs. */
static gboolean add_groups(const Locker *locker, const RecordPatch *patch, GError **error)
{
    const RepoSource *view = &locker->locked->view->source;
    g_autoptr(Manifest) manifest =
        repo_read_manifest(view, locker->record, locker->progress, error);
    g_autoptr(PatchTable) table =
        manifest ? repo_read_patch_table(view, patch, locker->progress, error) : NULL;
    g_autoptr(Manifest) old = table ? read_old_manifest(locker, &patch->from) : NULL;
    if (!old)
        return table != NULL;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    append_blob(pieces, &locker->head->file->next->release.record);
    append_blob(pieces, &patch->table);
    append_payloads(pieces, table->manifest, 0, G_MAXUINT64);
    add_group(locker, &patch->from, pieces)->by_default = TRUE;

    g_autoptr(Layout) source = layout_patch_source(old);
    g_autoptr(Layout) output = layout_patch_output(manifest, source);
    for (guint i = 0; i < output->groups->len; i++) {
        const LayoutGroup *contents = &g_array_index(output->groups, LayoutGroup, i);
        append_payloads(pieces, table->contents, contents->offset, contents->size);
        say_who_wants(add_group(locker, &patch->from, pieces), contents, manifest, old);
    }
    return TRUE;
}

static gboolean add_preload(const Locker *locker, const RecordPatch *patch, GError **error)
{
    if (patch->uses && g_strv_contains((const char *const *)patch->uses, PATCH_USES_COMPONENTS))
        return add_groups(locker, patch, error);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    append_blob(pieces, &locker->head->file->next->release.record);
    if (!list_patch(locker, patch, pieces, error))
        return FALSE;
    find_parts(locker, pieces, lock_table_add_preload(locker->table, &patch->from)->numbers);
    return TRUE;
}

static gboolean fill_table(Locker *locker, GError **error)
{
    LockedStore *locked = locker->locked;
    const ReleaseRef *release = &locker->head->file->next->release;
    locker->record = repo_read_record(&locked->view->source, release, locker->progress, error);
    if (!locker->record)
        return FALSE;
    const Digest *name = recipes_find_object(locked->view, locker->record);
    g_autoptr(GBytes) recipe =
        name ? object_store_get(locked->view, name, locker->progress, error) : NULL;
    if ((name && !recipe) || !add_objects(locker, name, error))
        return FALSE;
    for (guint i = 0; i < locker->record->patches->len; i++) {
        const RecordPatch *patch = locker->record->patches->pdata[i];
        if (!record_patch_is_install(patch) &&
            patch == record_smallest(locker->record, &patch->from) &&
            !add_preload(locker, patch, error))
            return FALSE;
    }
    list_shared(locker);
    history_add(locked->papers, &(ReleaseRef){.version = release->version,
                                              .manifest = release->manifest,
                                              .record = release->record});
    g_autoptr(GBytes) names = lock_names_write(locker->objects);
    locker->table->names = cipher_encrypt(&locked->key, names);
    locker->table->papers = locked_store_write_papers(locked, recipe);
    return TRUE;
}

gboolean lock_store(Repository *repository, ChannelHead *head, GError **error)
{
    LockedStore *locked = head->locked;
    ReleaseLock *lock = head->file->next->lock;
    Progress *progress = repository_progress(repository);
    lock->id = locked->id;
    locks_seal(repository, head);
    if (storage_is_dry_run(head->store->storage)) {
        head->store->added += locked->view->added;
        return TRUE;
    }
    g_auto(Locker) locker = {
        .head = head,
        .locked = locked,
        .progress = progress,
        .payloads = g_array_new(FALSE, FALSE, sizeof(Piece)),
        .writer = pack_writer_new(object_store_with_secret(head->store, &locked->key), progress),
        .parts = g_ptr_array_new_with_free_func(g_free),
        .objects = g_array_new(FALSE, FALSE, sizeof(LockedObject)),
        .shared = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL),
        .damaged = g_hash_table_new(digest_hash, digest_equal),
        .table = lock_table_new(),
    };
    if (!object_store_drain(locked->view, progress, error) ||
        !object_store_drain(head->store, progress, error) || !fill_table(&locker, error))
        return FALSE;
    g_autoptr(GBytes) bytes = lock_table_write(locker.table);
    LockTable *readable = lock_table_parse(bytes, error);
    LockedObjects *stored =
        readable ? locked_objects_new(readable, &locked->key, &head->store->stored, error) : NULL;
    if (!stored)
        return FALSE;
    locked_objects_free(locked->stored);
    locked->stored = stored;
    return object_store_put_blob(head->store, bytes, &lock->table, progress, error);
}
