#include "publisher/repository/locked_store.h"

#include "base/wire.h"
#include "format/refuse.h"
#include "platform/fs.h"
#include "publisher/repository/picture_objects.h"
#include "publisher/storage/folder.h"
#include "publisher/storage/storage_private.h"

#include <string.h>

#define KEY_LABEL "outrider locked release key"
#define ID_LABEL "outrider locked release id"

typedef struct {
    Storage base;
    const LockedStore *locked;
    GPtrArray *entries; /* the StorageEntry of the view's listing */
} LockedStorage;

static const LockedStore *store_of(const Storage *storage)
{
    return ((const LockedStorage *)storage)->locked;
}

static gboolean is_written(const LockedStore *locked, const char *path)
{
    g_autofree char *file = g_build_filename(scratch_folder(locked->scratch), path, NULL);
    return fs_type(file) == FS_FILE;
}

gboolean locked_store_has_written(const LockedStore *locked, const Digest *object)
{
    g_autofree char *path = object_store_object_path(locked->view, object);
    return is_written(locked, path);
}

/* The encrypted object at a path; else NULL, with `*plain` set to the storage that has the path. */
static const LockedObject *locate(const LockedStore *locked, const char *path, Storage **plain)
{
    gboolean written = is_written(locked, path);
    *plain = written ? locked->written : locked->real->storage;
    g_autofree char *hex = g_strndup(strrchr(path, '/') + 1, sizeof(DigestHex) - 1);
    Digest object;
    return !written && locked->stored && digest_parse(hex, &object)
               ? locked_objects_find(locked->stored, &object)
               : NULL;
}

static gboolean get_range(Storage *storage, const char *path, guint64 offset, void *buffer,
                          gsize size, Progress *progress, GError **error)
{
    Storage *plain = NULL;
    const LockedObject *object = locate(store_of(storage), path, &plain);
    return object ? locked_objects_read(store_of(storage)->stored, object, offset, buffer, size,
                                        progress, error)
                  : storage_get_range(plain, path, offset, buffer, size, progress, error);
}

static GBytes *get(Storage *storage, const char *path, gsize limit, char **tag, Progress *progress,
                   GError **error)
{
    Storage *plain = NULL;
    const LockedObject *object = locate(store_of(storage), path, &plain);
    if (!object)
        return storage_get(plain, path, limit, tag, progress, error);
    g_autofree guint8 *data = g_malloc(object->size);
    return get_range(storage, path, 0, data, object->size, progress, error)
               ? g_bytes_new_take(g_steal_pointer(&data), object->size)
               : NULL;
}

static gboolean put(Storage *storage, const char *path, GBytes *bytes, StorageCache cache,
                    Progress *progress, GError **error)
{
    return storage_put(store_of(storage)->written, path, bytes, cache, progress, error);
}

static void free_storage(Storage *storage)
{
    g_ptr_array_unref(((LockedStorage *)storage)->entries);
    g_free(storage);
}

/* As an old file, so that an object which the release makes anew is always written. */
static void list_object(const LockedStore *locked, const Digest *object, guint64 size)
{
    StorageEntry *entry = g_new0(StorageEntry, 1);
    entry->size = size;
    g_ptr_array_add(((LockedStorage *)locked->view->storage)->entries, entry);
    g_hash_table_insert(locked->view->objects, g_memdup2(object, sizeof *object), entry);
}

static void make_view(LockedStore *locked)
{
    static const StorageOps ops = {
        .get = get, .get_range = get_range, .put = put, .free = free_storage};
    const ObjectStore *real = locked->real;
    LockedStorage *storage = g_new(LockedStorage, 1);
    *storage = (LockedStorage){
        {&ops, g_strdup(storage_location(real->storage)), g_strdup(storage_path(real->storage)),
         storage_is_dry_run(real->storage)},
        locked,
        g_ptr_array_new_with_free_func(g_free),
    };
    locked->view = object_store_new(&storage->base, NULL, real->now);
    g_free(locked->view->prefix);
    locked->view->prefix = g_strdup(real->prefix);
    object_store_encrypt(locked->view, real->secret);

    GHashTableIter each;
    gpointer object = NULL, entry = NULL;
    g_hash_table_iter_init(&each, real->written);
    while (g_hash_table_iter_next(&each, &object, NULL))
        list_object(locked, object, OBJECT_MAX_SIZE);
    g_hash_table_iter_init(&each, real->objects);
    while (g_hash_table_iter_next(&each, &object, &entry))
        list_object(locked, object, ((const StorageEntry *)entry)->size);
}

static LockedStore *store_with(ObjectStore *real, const Secret *secret, GError **error)
{
    Scratch *scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    LockedStore *locked = g_new0(LockedStore, 1);
    locked->real = real;
    locked->secret = *secret;
    locked->key = secret_derive(secret, sizeof *secret, KEY_LABEL);
    Secret id = secret_derive(secret, sizeof *secret, ID_LABEL);
    memcpy(locked->id.bytes, id.bytes, DIGEST_SIZE);
    locked->scratch = scratch;
    locked->written = storage_scratch_new(scratch_folder(scratch));
    make_view(locked);
    return locked;
}

LockedStore *locked_store_new(ObjectStore *real, LockedStore *replaced, Progress *progress,
                              GError **error)
{
    Secret secret = secret_generate();
    g_autoptr(LockedStore) locked = store_with(real, &secret, error);
    if (!locked)
        return NULL;
    locked->papers = history_new();
    while (replaced && replaced->papers->news->len)
        g_ptr_array_add(locked->papers->news, g_ptr_array_steal_index(replaced->papers->news, 0));
    if (replaced &&
        !picture_objects_move_news(locked->papers, replaced->view, locked->view, progress, error))
        return NULL;
    return g_steal_pointer(&locked);
}

GBytes *locked_store_write_papers(const LockedStore *locked, GBytes *recipe)
{
    g_autoptr(GBytes) history = history_write(locked->papers);
    GByteArray *out = g_byte_array_new();
    wire_put_block(out, g_bytes_get_data(history, NULL), g_bytes_get_size(history));
    if (recipe)
        g_byte_array_append(out, g_bytes_get_data(recipe, NULL), (guint)g_bytes_get_size(recipe));
    g_autoptr(GBytes) plain = g_byte_array_free_to_bytes(out);
    return cipher_encrypt(&locked->secret, plain);
}

static gboolean read_papers(LockedStore *locked, Progress *progress, GError **error)
{
    g_autoptr(GBytes) plain = cipher_decrypt(&locked->secret, locked->stored->table->papers, error);
    if (!plain)
        return FALSE;
    Wire in = wire_over(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain));
    Wire block = wire_block(&in);
    g_autoptr(GBytes) history = g_bytes_new(block.at, wire_left(&block));
    locked->papers = history_parse(history, error);
    if (!locked->papers)
        return FALSE;
    if (locked->papers->releases->len != 1)
        return refuse_malformed(error, _("the table of a locked release"));
    if (!wire_left(&in))
        return TRUE;
    g_autoptr(GBytes) recipe = g_bytes_new(in.at, wire_left(&in));
    Digest object = digest_of_bytes(recipe);
    g_autofree char *path = object_store_object_path(locked->view, &object);
    list_object(locked, &object, g_bytes_get_size(recipe));
    return storage_put(locked->written, path, recipe, STORAGE_CACHE_FOREVER, progress, error);
}

LockedStore *locked_store_open(ObjectStore *real, const ReleaseLock *lock, const Secret *secret,
                               Progress *progress, GError **error)
{
    g_autoptr(LockedStore) locked = store_with(real, secret, error);
    LockTable *table =
        locked ? locked_objects_read_table(&real->source, lock, progress, error) : NULL;
    if (!table)
        return NULL;
    locked->stored = locked_objects_new(table, &locked->key, &real->stored, error);
    if (!locked->stored || !read_papers(locked, progress, error))
        return NULL;
    for (guint i = 0; i < locked->stored->objects->len; i++) {
        const LockedObject *object = &g_array_index(locked->stored->objects, LockedObject, i);
        list_object(locked, &object->object, object->size);
    }
    return g_steal_pointer(&locked);
}

void locked_store_free(LockedStore *locked)
{
    if (!locked)
        return;
    Storage *storage = locked->view->storage;
    object_store_free(locked->view);
    storage_free(storage);
    storage_free(locked->written);
    scratch_free(locked->scratch);
    locked_objects_free(locked->stored);
    history_free(locked->papers);
    g_free(locked);
}
