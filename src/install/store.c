#include "install/store.h"

#include "base/units.h"
#include "format/selection.h"
#include "install/keep_history.h"
#include "install/manifests.h"
#include "install/metadata_folder.h"
#include "install/set_aside.h"
#include "install/state.h"
#include "platform/fs.h"

#include <string.h>

#define RESCUED "recovered" /* the set-aside folder for files whose names are lost */

typedef gboolean (*FileVisitor)(gpointer user, const char *path, GError **error);

/* The store and the outgoing slots are both files in one level of folders. */
static gboolean visit_files(const char *top, FileVisitor visit, gpointer user, GError **error)
{
    g_auto(GStrv) folders = metadata_list(top, error);
    if (!folders)
        return FALSE;
    for (char **name = folders; *name; name++) {
        g_autofree char *folder = tree_path(top, *name);
        g_auto(GStrv) files = metadata_list(folder, error);
        if (!files)
            return FALSE;
        for (char **file = files; *file; file++) {
            g_autofree char *path = tree_path(folder, *file);
            if (!visit(user, path, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* What a power cut or a failing disk leaves of a file: nothing, or only zeros. */
static gboolean is_blank(const char *path)
{
    static const guint8 zeros[4096];
    guint8 block[sizeof zeros];
    g_autoptr(File) file = file_open(path, FILE_MODE_READ, NULL);
    guint64 offset = 0;
    gssize got = -1;
    while (file && (got = file_read_some(file, offset, block, sizeof block, NULL)) > 0 &&
           memcmp(block, zeros, (gsize)got) == 0)
        offset += (guint64)got;
    return got == 0;
}

/* The first file with this content in any manifest that is here. *path stays NULL for none. */
static gboolean find_listed(const char *dir, const Digest *content, char **path, guint64 *size,
                            GError **error)
{
    g_autofree char *folder = metadata_path(dir, METADATA_MANIFESTS);
    g_auto(GStrv) names = metadata_list(folder, error);
    for (char **name = names; name && *name; name++) {
        g_autoptr(Manifest) manifest = NULL;
        Digest id;
        if (digest_parse(*name, &id) && !manifests_load(dir, &id, &manifest, error))
            return FALSE;
        for (guint i = 0; manifest && i < manifest->count; i++) {
            const ManifestEntry *entry = &manifest->entries[i];
            if (entry->type == ENTRY_FILE && digest_equal(&entry->hash, content)) {
                *path = g_strdup(entry->path);
                *size = entry->size;
                return TRUE;
            }
        }
    }
    return names != NULL;
}

gboolean store_discard(const char *dir, const Digest *content, Progress *progress, GError **error)
{
    g_autofree char *stored = metadata_store_path(dir, content);
    g_autoptr(GError) cause = NULL;
    Digest hash;
    guint64 size = 0;
    gboolean read = fs_hash(stored, &hash, &size, progress, &cause);
    if (read ? digest_equal(&hash, content) : fail_is(cause, FAIL_MISSING))
        return fs_remove(stored, error);
    if (fail_is(cause, FAIL_CANCELLED) || fail_is(cause, FAIL_BUSY))
        return fail_with(error, &cause);

    g_autofree char *path = NULL;
    guint64 shipped_size = 0;
    if (!find_listed(dir, content, &path, &shipped_size, error))
        return FALSE;
    /* No stamp is believed for a file of another size, so that is damage too, and no edit. */
    if (read && (is_blank(stored) || (path && size != shipped_size)))
        return fs_remove(stored, error);
    if (!path)
        path = tree_path(RESCUED, tree_name(stored));
    g_autofree char *folder = set_aside_new_folder(dir, error);
    g_autoptr(FolderSync) sync = folder_sync_new(dir);
    if (!folder || !set_aside_now(dir, folder, stored, path, sync, error))
        return FALSE;
    set_aside_announce(dir, folder, path, progress);
    return folder_sync_flush(sync, error);
}

typedef struct {
    const char *dir;
    Progress *progress;
    gboolean has_folder[16]; /* by a hash's first digit */
} Intake;

static gboolean take_file(gpointer user, const char *path, GError **error)
{
    Intake *intake = user;
    const char *dash = strchr(tree_name(path), '-');
    Digest hash;
    if (!progress_check(intake->progress, error))
        return FALSE;
    gboolean shipped = dash && digest_parse(dash + 1, &hash);
    /* A link that is left here goes with the slots' folder. */
    if (!shipped && fs_type(path) != FS_FILE)
        return TRUE;
    if (!shipped && !fs_hash(path, &hash, NULL, intake->progress, error))
        return FALSE;

    g_autofree char *stored = metadata_store_path(intake->dir, &hash);
    g_autofree char *folder = tree_parent(stored);
    gboolean *has_folder = &intake->has_folder[hash.bytes[0] >> 4];
    g_autoptr(GError) cause = NULL;
    *has_folder = *has_folder || fs_make_folders(folder, &cause);
    if (*has_folder &&
        (fs_type(stored) != FS_FILE ||
         store_discard(intake->dir, &hash, intake->progress, &cause)) &&
        fs_rename_over(path, stored, &cause))
        return TRUE;
    /* A full disk must not hold up every later commit for a file that can be downloaded again. */
    Digest actual;
    if (!shipped || !fs_hash(path, &actual, NULL, intake->progress, NULL) ||
        !digest_equal(&actual, &hash))
        return fail_with(error, &cause);
    log_and_ignore(FALSE, &cause);
    return TRUE;
}

gboolean store_take_outgoing(const char *dir, Progress *progress, GError **error)
{
    g_autofree char *outgoing = metadata_path(dir, METADATA_OUTGOING);
    Intake intake = {.dir = dir, .progress = progress};
    return fs_type(outgoing) == FS_ABSENT ||
           (visit_files(outgoing, take_file, &intake, error) && fs_remove_tree(outgoing, error));
}

typedef enum {
    FATE_OPEN,
    FATE_COUNTED, /* for the release that is being weighed */
    FATE_KEEP,
    FATE_DROP,
} Fate;

typedef struct {
    Digest hash;
    guint64 size;
    gint64 modified;
    Fate fate;
    gboolean disposable; /* a known release has its hash, or it is torn */
} StoredFile;

static gboolean list_item(gpointer user, const char *path, GError **error)
{
    StoredFile item = {0};
    FsInfo info;
    if (!fs_stat(path, &info, error))
        return FALSE;
    if (info.type == FS_FILE && digest_parse(tree_name(path), &item.hash)) {
        item.size = info.size;
        item.modified = info.modified;
        g_array_append_val((GArray *)user, item);
    }
    return TRUE;
}

static int by_hash(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, DIGEST_SIZE);
}

static int newer_first(gconstpointer a, gconstpointer b)
{
    const StoredFile *first = a, *second = b;
    return (first->modified < second->modified) - (first->modified > second->modified);
}

/* Sorted by hash. */
static GArray *list_items(const char *dir, GError **error)
{
    g_autofree char *store = metadata_path(dir, METADATA_STORE);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(StoredFile));
    if (!visit_files(store, list_item, items, error))
        return NULL;
    g_array_sort(items, by_hash);
    return g_steal_pointer(&items);
}

/* Marks the items that a release ships, changes the fate of those it needs, and gives their size.
 */
static guint64 change_fate(GArray *items, const Manifest *manifest, Fate from, Fate to)
{
    guint64 size = 0;
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        guint index = 0;
        if (entry->type != ENTRY_FILE ||
            !g_array_binary_search(items, &entry->hash, by_hash, &index))
            continue;
        StoredFile *item = &g_array_index(items, StoredFile, index);
        item->disposable = TRUE;
        if (!entry->keep && item->fate == from) {
            item->fate = to;
            size += item->size;
        }
    }
    return size;
}

static gboolean all_disposable(const GArray *items)
{
    for (guint i = 0; i < items->len; i++)
        if (!g_array_index(items, StoredFile, i).disposable)
            return FALSE;
    return TRUE;
}

static gboolean is_torn(const char *dir, const StoredFile *item)
{
    g_autofree char *path = metadata_store_path(dir, &item->hash);
    Digest hash;
    return is_blank(path) && fs_hash(path, &hash, NULL, NULL, NULL) &&
           !digest_equal(&hash, &item->hash);
}

/* Reads every manifest that is here, also those of releases that have just left the list. */
static gboolean mark_disposable(const char *dir, const GPtrArray *releases, GArray *items,
                                GError **error)
{
    g_autofree char *folder = metadata_path(dir, METADATA_MANIFESTS);
    g_auto(GStrv) names = metadata_list(folder, error);
    if (!names)
        return FALSE;
    for (char **name = names; *name && !all_disposable(items); name++) {
        g_autoptr(Manifest) manifest = NULL;
        Digest id;
        if (digest_parse(*name, &id) && !manifests_load(dir, &id, &manifest, error))
            return FALSE;
        if (manifest)
            change_fate(items, manifest, FATE_OPEN, FATE_OPEN);
    }
    if (all_disposable(items))
        return TRUE;
    g_autoptr(KeepHistory) history = keep_history_load(dir, releases, error);
    for (guint i = 0; history && i < items->len; i++) {
        StoredFile *item = &g_array_index(items, StoredFile, i);
        item->disposable = item->disposable ||
                           keep_history_has_content(history, NULL, &item->hash) ||
                           is_torn(dir, item);
    }
    return history != NULL;
}

GHashTable *store_list_unknown(const char *dir, const GPtrArray *releases, GError **error)
{
    g_autoptr(GArray) items = list_items(dir, error);
    if (!items || !mark_disposable(dir, releases, items, error))
        return NULL;
    GHashTable *unknown = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL);
    for (guint i = 0; i < items->len; i++) {
        const StoredFile *item = &g_array_index(items, StoredFile, i);
        if (!item->disposable)
            g_hash_table_add(unknown, g_memdup2(&item->hash, sizeof(Digest)));
    }
    return unknown;
}

/* Takes the files that it has set aside off the list. */
static gboolean rescue_items(const char *dir, const GPtrArray *releases, GArray *items,
                             Progress *progress, GError **error)
{
    if (!mark_disposable(dir, releases, items, error))
        return FALSE;
    if (all_disposable(items))
        return TRUE;
    g_autofree char *folder = set_aside_new_folder(dir, error);
    if (!folder)
        return FALSE;
    g_autofree char *shown = metadata_path(dir, METADATA_DISPLACED "/%s/" RESCUED, folder);
    g_autoptr(FolderSync) sync = folder_sync_new(dir);
    if (!folder_sync_make_folders(sync, shown, error) ||
        !set_aside_mark_untold(dir, folder, sync, error))
        return FALSE;
    guint64 size = 0;
    for (guint i = 0; i < items->len; i++) {
        const StoredFile *item = &g_array_index(items, StoredFile, i);
        size += item->disposable ? 0 : item->size;
    }
    progress_notice(progress, "displaced",
                    _("An earlier launcher kept %s of files without their names. They are from old "
                      "versions of the game, or are saves or mods of yours that it replaced. They "
                      "are now set aside in “%s”; if you miss nothing, delete them."),
                    units_size(size).text, shown);
    for (guint i = items->len; i-- > 0;) {
        const StoredFile *item = &g_array_index(items, StoredFile, i);
        if (item->disposable)
            continue;
        g_autofree char *from = metadata_store_path(dir, &item->hash);
        g_autofree char *to = tree_path(shown, tree_name(from));
        if (!folder_sync_rename(sync, from, to, error))
            return FALSE;
        g_array_remove_index_fast(items, i);
    }
    return folder_sync_flush(sync, error);
}

gboolean store_rescue(const char *dir, const GPtrArray *releases, Progress *progress,
                      GError **error)
{
    g_autoptr(GArray) items = list_items(dir, error);
    return items && rescue_items(dir, releases, items, progress, error);
}

/* *held counts the releases that stay on the list: the installed one, the last, and all that fit.
 */
static gboolean weigh_releases(const char *dir, const GPtrArray *releases, Manifest *installed,
                               GArray *items, guint64 *budget, guint *held, GError **error)
{
    g_autoptr(Manifest) current = NULL;
    for (*held = 0; *held < releases->len; (*held)++) {
        const Held *release = releases->pdata[*held];
        g_autoptr(Manifest) whole = !*held && installed ? manifest_ref(installed->whole) : NULL;
        if (!whole && !manifests_load(dir, &release->installed.manifest, &whole, error))
            return FALSE;
        if (!whole && *held > 1)
            break;
        if (!whole)
            continue;
        /* No release keeps a component that the player has removed, so that frees its space. */
        g_autoptr(Manifest) manifest = manifest_select(
            whole, current ? manifest_map_components(current, current->omitted, whole)
                           : release->installed.omitted);
        if (!*held)
            current = manifest_ref(manifest);
        if (*held <= 1) {
            /* The installed release's contents are in the folder, and come here when they leave. */
            change_fate(items, manifest, FATE_OPEN, *held ? FATE_KEEP : FATE_DROP);
            continue;
        }
        guint64 size = change_fate(items, manifest, FATE_OPEN, FATE_COUNTED);
        change_fate(items, manifest, FATE_COUNTED, size <= *budget ? FATE_KEEP : FATE_OPEN);
        if (size > *budget)
            break;
        *budget -= size;
    }
    return TRUE;
}

static gboolean forget_releases(const char *dir, GPtrArray *releases, guint held, GError **error)
{
    if (held == releases->len)
        return TRUE;
    g_ptr_array_set_size(releases, (gint)held);
    if (!state_prepare(dir, releases, error) || !state_publish(dir, error))
        return FALSE;
    state_save_spare(dir, releases);
    return TRUE;
}

/* Spares the newest open items, as far as they fit into `budget` bytes. */
static gboolean drop_items(const char *dir, GArray *items, guint64 budget, Phase phase,
                           Progress *progress, GError **error)
{
    g_array_sort(items, newer_first);
    guint64 total = 0;
    for (guint i = 0; i < items->len; i++) {
        StoredFile *item = &g_array_index(items, StoredFile, i);
        if (item->fate == FATE_OPEN && budget && item->size <= budget) {
            budget -= item->size;
            item->fate = FATE_KEEP;
        }
        total += item->fate == FATE_KEEP ? 0 : item->size;
    }
    if (total)
        progress_begin(progress, phase, total);
    for (guint i = 0; i < items->len; i++) {
        const StoredFile *item = &g_array_index(items, StoredFile, i);
        if (item->fate != FATE_KEEP && !store_discard(dir, &item->hash, progress, error))
            return FALSE;
    }
    return TRUE;
}

gboolean store_empty(const char *dir, const GPtrArray *releases, Progress *progress, GError **error)
{
    g_autoptr(GArray) items = list_items(dir, error);
    return items && rescue_items(dir, releases, items, progress, error) &&
           drop_items(dir, items, 0, PHASE_SCAN, progress, error);
}

gboolean store_trim(const char *dir, GPtrArray *releases, Manifest *installed, guint64 budget,
                    Progress *progress, GError **error)
{
    g_autoptr(GArray) items = list_items(dir, error);
    guint held = 0;
    /* Delete files before saving the shorter list, which may need the room. */
    return items && weigh_releases(dir, releases, installed, items, &budget, &held, error) &&
           rescue_items(dir, releases, items, progress, error) &&
           drop_items(dir, items, 0, PHASE_COMMIT, progress, error) &&
           forget_releases(dir, releases, held, error) && manifests_prune(dir, releases, "", error);
}

gboolean store_give_room(const char *dir, const GPtrArray *releases, const Manifest *target,
                         guint64 bytes, Progress *progress)
{
    g_autoptr(GArray) items = list_items(dir, NULL);
    if (!items || !mark_disposable(dir, releases, items, NULL))
        return FALSE;
    change_fate(items, target, FATE_OPEN, FATE_KEEP);
    guint64 spare = 0;
    for (guint i = 0; i < items->len; i++) {
        StoredFile *item = &g_array_index(items, StoredFile, i);
        if (!item->disposable)
            item->fate = FATE_KEEP;
        spare += item->fate == FATE_KEEP ? 0 : item->size;
    }
    return spare >= bytes && drop_items(dir, items, spare - bytes, PHASE_SCAN, progress, NULL);
}
