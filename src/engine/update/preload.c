#include "engine/update/preload.h"

#include "base/parallel.h"
#include "base/units.h"
#include "engine/component_choice.h"
#include "fetch/documents.h"
#include "fetch/locked_objects.h"
#include "format/refuse.h"
#include "install/metadata_folder.h"
#include "platform/fs.h"

#define CONNECTIONS 4
#define PARTS_A_REQUEST 8

struct Preload {
    const Remote *remote;
    char *folder;
    gboolean saves;       /* what it fetches stays in the folder */
    gboolean may_spool;   /* the install's lock is held */
    gboolean is_only_way; /* the release's objects are not stored plain yet */
    RepoSource stored;
    LockedObjects *objects;
};

typedef struct {
    const char *folder;
    const Piece *pieces;
    SourceDeliver deliver;
    gpointer user;
} PartSaving;

/* A fetch spools only pieces that are large enough to be worth it, but here each one counts. */
static gboolean save_and_deliver(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PartSaving *saving = user;
    const Piece *piece = &saving->pieces[index];
    if (saving->folder && spool_held(saving->folder, piece) < piece->size) {
        g_autofree guint8 *begun = g_malloc(piece->size);
        Spool spool = {saving->folder};
        spool_open(&spool, piece, begun);
        spool_save(&spool, data, piece->size);
        spool_close(&spool);
    }
    return !saving->deliver || saving->deliver(saving->user, index, data, error);
}

static gboolean is_held(const Preload *preload, const Piece *stored)
{
    return spool_held(preload->folder, stored) == stored->size;
}

static gboolean fetch_stored(gpointer self, const char *path, const Piece *pieces, guint count,
                             SourceDeliver deliver, gpointer user, Progress *progress,
                             GError **error)
{
    const Preload *preload = self;
    PartSaving saving = {preload->saves ? preload->folder : NULL, pieces, deliver, user};
    gboolean spools = preload->saves || (preload->may_spool && is_held(preload, pieces));
    const PieceFetch fetch = {path,
                              pieces,
                              count,
                              save_and_deliver,
                              &saving,
                              .add_progress = TRUE,
                              .spool = spools ? preload->folder : NULL,
                              .stays = TRUE};
    return remote_fetch_pieces(preload->remote, fetch, progress, error);
}

static Preload *preload_new(const Remote *remote, const Install *install, const ReleaseLock *lock)
{
    Preload *preload = g_new0(Preload, 1);
    preload->remote = remote;
    preload->folder = metadata_stage_path(install_dir(install), &lock->id);
    preload->may_spool = install_is_locked(install);
    preload->stored = (RepoSource){fetch_stored, preload};
    return preload;
}

void preload_free(Preload *preload)
{
    if (!preload)
        return;
    locked_objects_free(preload->objects);
    g_free(preload->folder);
    g_free(preload);
}

static LockTable *read_table(const Preload *preload, const Install *install,
                             const ReleaseLock *lock, Progress *progress, GError **error)
{
    g_autoptr(Decryptor) decryptor = decryptor_new(&preload->stored, preload->remote->secret);
    LockTable *table =
        locked_objects_read_table(decryptor_source(decryptor), lock, progress, error);
    if (table)
        component_choice_take_groups(preload->remote->launcher, install, table);
    return table;
}

static Piece stored_part(const LockTable *table, guint number)
{
    return piece_as_encrypted(&g_array_index(table->parts, Piece, number));
}

/* Gives the bytes of the wanted parts that are here, and appends the others to `lacking`. */
static guint64 sort_parts(const Preload *preload, const LockTable *table, const LockPreload *wanted,
                          GArray *lacking)
{
    guint64 held = 0;
    for (guint i = 0; wanted && i < wanted->numbers->len; i++) {
        Piece part = stored_part(table, g_array_index(wanted->numbers, guint, i));
        if (is_held(preload, &part))
            held += part.size;
        else if (lacking)
            g_array_append_val(lacking, part);
    }
    return held;
}

static guint64 size_of_parts(const GArray *parts)
{
    guint64 size = 0;
    for (guint i = 0; i < parts->len; i++)
        size += g_array_index(parts, Piece, i).size;
    return size;
}

static guint64 lacking_bytes(const Preload *preload, const LockTable *table,
                             const LockPreload *wanted)
{
    g_autoptr(GArray) lacking = g_array_new(FALSE, FALSE, sizeof(Piece));
    sort_parts(preload, table, wanted, lacking);
    return size_of_parts(lacking);
}

/*
 * Of the patches from `live`, which may be NULL, and from the releases that the install has, the
 * one that lacks the fewest bytes. After a hotfix, that is the one from the release in the store.
 */
static const LockPreload *choose(const Preload *preload, const LockTable *table,
                                 const Install *install, const Digest *live)
{
    const LockPreload *best = live ? lock_table_find_preload(table, live) : NULL;
    guint64 least = best ? lacking_bytes(preload, table, best) : G_MAXUINT64;
    const Installed *release = install_current(install);
    for (guint i = 0; release && least; release = install_earlier(install, i++)) {
        const LockPreload *other = lock_table_find_preload(table, &release->manifest);
        guint64 lacking = other ? lacking_bytes(preload, table, other) : G_MAXUINT64;
        if (lacking < least) {
            best = other;
            least = lacking;
        }
    }
    return best;
}

static void remove_unwanted(const Preload *preload, const ReleaseLock *lock, const LockTable *table,
                            const LockPreload *wanted)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < lock->table.count; i++)
        g_hash_table_add(kept, &lock->table.parts[i].hash);
    for (guint i = 0; i < wanted->numbers->len; i++) {
        guint number = g_array_index(wanted->numbers, guint, i);
        g_hash_table_add(kept, &g_array_index(table->parts, Piece, number).hash);
    }
    g_auto(GStrv) names = fs_list(preload->folder, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(preload->folder, *name, NULL);
        Digest hash;
        if (digest_parse(*name, &hash) && !g_hash_table_contains(kept, &hash) &&
            !fs_remove(path, NULL))
            g_info("a part that is no longer wanted stays until the release opens");
    }
}

typedef struct {
    const Preload *preload;
    const GArray *parts;
    Progress *progress;
} PartFetch;

static gboolean accept_part(gpointer user, guint index, const guint8 *data, GError **error)
{
    return progress_check(user, error);
}

static gboolean fetch_some(gpointer user, gsize index, guint worker, GError **error)
{
    const PartFetch *fetch = user;
    guint first = (guint)index * PARTS_A_REQUEST;
    return repo_read_pieces(&fetch->preload->stored, &g_array_index(fetch->parts, Piece, first),
                            MIN(PARTS_A_REQUEST, fetch->parts->len - first), accept_part,
                            fetch->progress, fetch->progress, error);
}

static gboolean fetch_lacking(const Preload *preload, const GArray *lacking, guint64 held,
                              const char *dir, Progress *progress, GError **error)
{
    guint64 needed = size_of_parts(lacking), available = 0;
    if (fs_free_space(dir, &available, NULL) && available < needed)
        return fail(error, FAIL_DISK_FULL,
                    _("There is not enough space for “%s”: %s is needed, and %s is free. Free "
                      "some space and try again; what was downloaded is kept."),
                    dir, units_size(needed).text, units_size(available).text);
    progress_begin(progress, PHASE_DOWNLOAD, held + needed);
    progress_add_earlier(progress, held);
    return parallel_run((lacking->len + PARTS_A_REQUEST - 1) / PARTS_A_REQUEST, CONNECTIONS,
                        fetch_some, &(PartFetch){preload, lacking, progress}, progress, error);
}

gboolean preload_download(const Remote *remote, const Install *install, const Digest *from,
                          gboolean wanted, gboolean *ready, Progress *progress, GError **error)
{
    const ReleaseLock *lock = remote->file->next->lock;
    g_autoptr(Preload) preload = preload_new(remote, install, lock);
    preload->saves = wanted && preload->may_spool;
    if (!preload->saves && fs_type(preload->folder) != FS_FOLDER)
        return TRUE;
    g_autoptr(LockTable) table = read_table(preload, install, lock, progress, error);
    if (!table)
        return FALSE;
    const LockPreload *parts = choose(preload, table, install, from);
    if (!parts)
        return TRUE;
    g_autoptr(GArray) lacking = g_array_new(FALSE, FALSE, sizeof(Piece));
    guint64 held = sort_parts(preload, table, parts, lacking);
    if (lacking->len && preload->saves) {
        remove_unwanted(preload, lock, table, parts);
        if (!fetch_lacking(preload, lacking, held, install_dir(install), progress, error))
            return FALSE;
        g_array_set_size(lacking, 0);
        sort_parts(preload, table, parts, lacking);
    }
    *ready = !lacking->len;
    return TRUE;
}

static const ReleaseLock *find_open_lock(const ChannelFile *file, const char *version)
{
    const NextRelease *next = file ? file->next : NULL;
    if (next && next->lock && next->lock->key && g_str_equal(next->release.version, version))
        return next->lock;
    return file && file->unlocked && g_str_equal(file->unlocked_version, version) ? file->unlocked
                                                                                  : NULL;
}

gboolean preload_open(const Remote *remote, const Install *install, const char *version,
                      Preload **preload, Progress *progress, GError **error)
{
    const ReleaseLock *lock = find_open_lock(remote->file, version);
    Secret key;
    if (!lock || !secret_parse(lock->key, &key))
        return TRUE;
    g_autoptr(Preload) opened = preload_new(remote, install, lock);
    opened->is_only_way = lock != remote->file->unlocked;
    if (!opened->is_only_way && fs_type(opened->folder) != FS_FOLDER)
        return TRUE;
    g_autoptr(GError) cause = NULL;
    LockTable *table = read_table(opened, install, lock, progress, &cause);
    opened->objects = table ? locked_objects_new(table, &key, &opened->stored, &cause) : NULL;
    if (opened->objects)
        *preload = g_steal_pointer(&opened);
    else if (opened->is_only_way || !fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    else
        g_info("what was downloaded ahead cannot be used: %s", cause->message);
    return TRUE;
}

const Digest *preload_base(const Preload *preload, const Install *install, guint64 *held)
{
    const LockTable *table = preload->objects->table;
    const LockPreload *best = choose(preload, table, install, NULL);
    *held = sort_parts(preload, table, best, NULL);
    return *held ? &best->from : NULL;
}

static gsize span_of(const Piece *pieces, guint count)
{
    return (gsize)pieces[count - 1].offset + pieces[count - 1].size - pieces->offset;
}

gboolean preload_serves(const Preload *preload, const Piece *pieces, guint count)
{
    const LockTable *table = preload->objects->table;
    const LockedObject *object = locked_objects_find(preload->objects, &pieces->object);
    if (!object || preload->is_only_way)
        return object != NULL;
    LockedRun run = locked_objects_run(table, object, pieces->offset, span_of(pieces, count));
    for (guint i = 0; i < run.count; i++) {
        Piece part = stored_part(table, run.first + i);
        if (!is_held(preload, &part))
            return FALSE;
    }
    return run.count && preload->may_spool;
}

gboolean preload_fetch(const Preload *preload, const Piece *pieces, guint count,
                       SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    g_autofree guint8 *span = g_malloc(span_of(pieces, count));
    if (!locked_objects_read(preload->objects,
                             locked_objects_find(preload->objects, &pieces->object), pieces->offset,
                             span, span_of(pieces, count), progress, error))
        return FALSE;
    for (guint i = 0; i < count; i++) {
        const guint8 *data = span + (pieces[i].offset - pieces->offset);
        Digest hash = digest_of(data, pieces[i].size);
        if (!digest_equal(&hash, &pieces[i].hash))
            return refuse_malformed(error, _("the table of a locked release"));
        if (!deliver(user, i, data, error))
            return FALSE;
    }
    return TRUE;
}

void preload_remove_used(const Remote *remote, const Install *install)
{
    const Installed *current = install_current(install);
    const ReleaseLock *lock = current ? find_open_lock(remote->file, current->version) : NULL;
    if (!lock || !install_is_locked(install))
        return;
    g_autofree char *folder = metadata_stage_path(install_dir(install), &lock->id);
    if (fs_type(folder) != FS_ABSENT && !fs_remove_tree(folder, NULL))
        g_info("what was downloaded ahead stays until the next update");
}
