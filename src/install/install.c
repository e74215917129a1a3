#include "install/install.h"
#include "format/selection.h"
#include "install/commit/transaction.h"
#include "install/manifests.h"
#include "install/metadata_folder.h"
#include "install/set_aside.h"
#include "install/state.h"
#include "install/store.h"
#include "platform/process.h"

struct Install {
    char *dir, *id;
    Lock *lock;
    GPtrArray *releases;  /* see state.h */
    GHashTable *values;   /* name -> GBytes */
    Manifest *manifest;   /* the installed release's, once it has been read */
    const gint *children; /* see install_heed_children; or NULL */
    gboolean by_link;     /* `dir` is the target of the player's link, which must not dangle */
    gboolean unsettled;   /* a commit failed and left its journal, so nothing may be changed */
};

static gboolean load_value(Install *install, const char *name, GError **error)
{
    g_autofree char *path = metadata_path(install->dir, METADATA_VALUES "/%s", name);
    g_autoptr(GError) cause = NULL;
    if (fs_is_temporary(name))
        return !install->lock || fs_remove(path, error);
    GBytes *value = metadata_load(path, &cause);
    if (value)
        g_hash_table_insert(install->values, g_strdup(name), value);
    /* Another user may look at the game, though not at its owner's private values. */
    return value || metadata_is_lost(cause) || !install->lock || fail_with(error, &cause);
}

/* Reads every value now, so that an unreadable one is an error and not a lost choice later. */
static gboolean load_values(Install *install, GError **error)
{
    g_autofree char *folder = metadata_path(install->dir, METADATA_VALUES);
    g_auto(GStrv) names = metadata_list(folder, error);
    if (!names)
        return FALSE;
    for (char **name = names; *name; name++)
        if (!load_value(install, *name, error))
            return FALSE;
    return TRUE;
}

GBytes *install_metadata(const Install *install, const char *name)
{
    GBytes *value = g_hash_table_lookup(install->values, name);
    return value ? g_bytes_ref(value) : NULL;
}

static gboolean write_value(const char *dir, const char *name, GBytes *value, GError **error)
{
    g_autofree char *metadata = metadata_folder(dir);
    g_autofree char *folder = metadata_path(dir, METADATA_VALUES);
    g_autofree char *path = tree_path(folder, name);
    if (!value)
        return fs_remove(path, error) && fs_flush_folder(folder, error);
    if (fs_type(folder) != FS_FOLDER &&
        !(fs_make_folders(folder, error) && fs_flush_folder(metadata, error)))
        return FALSE;

    g_autoptr(GByteArray) document = metadata_document_new();
    g_byte_array_append(document, g_bytes_get_data(value, NULL), (guint)g_bytes_get_size(value));
    return metadata_save(path, document, FS_SAVE_DURABLE | FS_SAVE_PRIVATE | FS_SAVE_FOR_OWNER,
                         error);
}

gboolean install_save_metadata(Install *install, const char *name, GBytes *value, GError **error)
{
    GBytes *known = g_hash_table_lookup(install->values, name);
    if (known == value || (known && value && g_bytes_equal(known, value)))
        return TRUE;
    if (!install_may_write(install, error) || !write_value(install->dir, name, value, error))
        return FALSE;
    if (value)
        g_hash_table_insert(install->values, g_strdup(name), g_bytes_ref(value));
    else
        g_hash_table_remove(install->values, name);
    return TRUE;
}

GStrv install_metadata_paths(const Install *install, const char *name)
{
    GBytes *value = g_hash_table_lookup(install->values, name);
    return value ? metadata_parse_paths(value) : g_new0(char *, 1);
}

gboolean install_save_metadata_paths(Install *install, const char *name, GStrv paths,
                                     GError **error)
{
    g_autoptr(GBytes) value = paths ? metadata_encode_paths(paths) : NULL;
    return install_save_metadata(install, name, value, error);
}

/* *game and *id stay NULL when the file is lost. */
static gboolean read_identity(const char *dir, char **game, char **id, GError **error)
{
    g_autofree char *path = metadata_path(dir, METADATA_IDENTITY);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) payload = metadata_load(path, &cause);
    if (!payload)
        return metadata_is_lost(cause) || fail_with(error, &cause);
    Wire wire = metadata_wire(payload);
    const char *game_text = metadata_text(&wire);
    const char *id_text = metadata_text(&wire);
    if (!wire.bad) {
        *game = g_strdup(game_text);
        *id = g_strdup(id_text);
    }
    return TRUE;
}

char *install_find_game(const char *dir)
{
    char *game = NULL;
    g_autofree char *id = NULL;
    return read_identity(dir, &game, &id, NULL) ? game : NULL;
}

static gboolean identify(Install *install, const char *game, GError **error)
{
    g_autofree char *owner = NULL;
    if (!read_identity(install->dir, &owner, &install->id, error))
        return FALSE;
    if (owner && !g_str_equal(owner, game))
        return fail(error, FAIL_USAGE, _("“%s” holds another game, “%s”. Choose another folder."),
                    install->dir, owner);
    if (owner)
        return TRUE;

    install->id = g_strdup_printf("%08x%08x%08x%08x", g_random_int(), g_random_int(),
                                  g_random_int(), g_random_int());
    g_autofree char *path = metadata_path(install->dir, METADATA_IDENTITY);
    g_autoptr(GByteArray) document = metadata_document_new();
    metadata_put_text(document, game);
    metadata_put_text(document, install->id);
    return !install->lock || metadata_save(path, document, FS_SAVE_DURABLE, error);
}

/* A link could lead to another volume, where no rename reaches, or to someone else's files. */
static gboolean find_own_folder(const char *dir, gboolean *found, GError **error)
{
    g_autofree char *metadata = metadata_folder(dir);
    FsInfo outer, inner;
    if (!fs_stat(dir, &outer, error) || !fs_stat(metadata, &inner, error))
        return FALSE;
    if (outer.type == FS_FILE || outer.type == FS_OTHER)
        return fail(error, FAIL_USAGE,
                    _("“%s” is not a folder. Choose another place for the game."), dir);
    if (inner.type != FS_ABSENT && inner.type != FS_FOLDER)
        return fail(error, FAIL_DISK,
                    _("“%s” must be a real folder on the game's own drive. Remove it and try "
                      "again."),
                    metadata);
    *found = inner.type == FS_FOLDER;
    return TRUE;
}

Lock *install_lock_folder(const char *dir, GError **error)
{
    g_autofree char *metadata = metadata_folder(dir);
    g_autofree char *path = metadata_path(dir, METADATA_LOCK);
    gboolean found = FALSE;
    if (!find_own_folder(dir, &found, error) || (!found && !fs_make_folders(metadata, error)))
        return NULL;
    g_autoptr(GError) cause = NULL;
    Lock *lock = lock_take(path, &cause);
    if (fail_is(cause, FAIL_BUSY))
        return fail_null(error, FAIL_BUSY,
                         _("Another launcher is working in “%s”. Wait for it to finish, or close "
                           "it."),
                         dir);
    if (!lock)
        fail_with(error, &cause);
    return lock;
}

static gboolean remove_temporaries(const char *dir, GError **error)
{
    g_autofree char *metadata = metadata_folder(dir);
    g_auto(GStrv) names = fs_list(metadata, error);
    if (!names)
        return FALSE;
    for (char **name = names; *name; name++) {
        g_autofree char *path = tree_path(metadata, *name);
        gboolean temporary = fs_is_temporary(*name) || g_str_has_prefix(*name, METADATA_DRAFT);
        if (temporary && !fs_remove(path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean recover(const char *dir, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    log_and_ignore(remove_temporaries(dir, &cause), &cause);
    return transaction_settle(dir, progress, error);
}

/* A journal whose lock is held belongs to a commit that is going on. */
static gboolean recover_if_abandoned(const char *dir, Progress *progress, GError **error)
{
    gboolean pending = FALSE;
    if (!journal_is_pending(dir, &pending, error))
        return FALSE;
    if (!pending)
        return TRUE;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Lock) lock = install_lock_folder(dir, &cause);
    if (!lock)
        return fail_is(cause, FAIL_BUSY) || fail_with(error, &cause);
    return recover(dir, progress, error);
}

static gboolean load(Install *install, const char *game, InstallMode mode, Progress *progress,
                     GError **error)
{
    gboolean ours = FALSE;
    if (!find_own_folder(install->dir, &ours, error))
        return FALSE;
    if (mode == INSTALL_CREATE || (mode == INSTALL_EXISTING && ours)) {
        install->lock = install_lock_folder(install->dir, error);
        if (!install->lock)
            return FALSE;
    }
    if (!identify(install, game, error))
        return FALSE;
    if (!(install->lock ? recover : recover_if_abandoned)(install->dir, progress, error))
        return FALSE;
    install->releases = state_load(install->dir, install->lock != NULL, error);
    return install->releases && load_values(install, error);
}

Install *install_open(const char *dir, const char *game, InstallMode mode, Progress *progress,
                      GError **error)
{
    g_autoptr(Install) install = g_new0(Install, 1);
    install->dir = fs_resolve(dir);
    install->by_link = fs_type(dir) == FS_LINK;
    install->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return load(install, game, mode, progress, error) ? g_steal_pointer(&install) : NULL;
}

void install_close(Install *install)
{
    if (!install)
        return;
    g_clear_pointer(&install->manifest, manifest_unref);
    g_clear_pointer(&install->releases, g_ptr_array_unref);
    g_clear_pointer(&install->lock, lock_release);
    g_hash_table_unref(install->values);
    g_free(install->id);
    g_free(install->dir);
    g_free(install);
}

const char *install_dir(const Install *install)
{
    return install->dir;
}

gboolean install_is_locked(const Install *install)
{
    return install->lock != NULL;
}

const char *install_id(const Install *install)
{
    return install->id;
}

static const Installed *release_at(const Install *install, guint index)
{
    if (index >= install->releases->len)
        return NULL;
    const Held *held = install->releases->pdata[index];
    return &held->installed;
}

const Installed *install_current(const Install *install)
{
    return release_at(install, 0);
}

const Installed *install_previous(const Install *install)
{
    for (guint i = 1; i < install->releases->len; i++) {
        const Held *held = install->releases->pdata[i];
        if (!held->rolled_back)
            return &held->installed;
    }
    return NULL;
}

const Installed *install_earlier(const Install *install, guint index)
{
    return release_at(install, index + 1);
}

gboolean install_may_write(const Install *install, GError **error)
{
    g_assert(install->lock);
    if (install->unsettled)
        return fail(error, FAIL_DISK, _("An update of “%s” stopped part-way. Try again."),
                    install->dir);
    return TRUE;
}

gboolean install_require_idle(Install *install, GError **error)
{
    if (!folder_require_idle(install->dir, error))
        return FALSE;
    const Installed *current = install_current(install);
    g_autoptr(Manifest) manifest = current ? install_manifest(install, &current->manifest) : NULL;
    if (!manifest)
        return TRUE;
    if (install->children && g_atomic_int_get(install->children) > 0)
        return fail_game_running(tree_name(manifest->executable), error);
    /* Asked for by name, the game also counts when it is what started us. */
    for (const char *const *path = manifest->executables; *path; path++) {
        g_autofree char *executable = tree_path(install->dir, *path);
        if (!folder_require_idle(executable, error))
            return FALSE;
    }
    return TRUE;
}

void install_heed_children(Install *install, const gint *count)
{
    install->children = count;
}

gboolean install_game_running(Install *install)
{
    return install_current(install) && !install_require_idle(install, NULL);
}

static gboolean load_as_held(const Install *install, const Digest *id, Manifest **manifest,
                             GError **error)
{
    g_autoptr(Manifest) whole = NULL;
    if (!manifests_load(install->dir, id, &whole, error))
        return FALSE;
    const Installed *held = NULL;
    for (guint i = 0; (held = release_at(install, i)) && !digest_equal(&held->manifest, id);)
        i++;
    *manifest = whole ? manifest_select(whole, held ? held->omitted : 0) : NULL;
    return TRUE;
}

gboolean install_load_manifest(Install *install, const Digest *id, Manifest **manifest,
                               GError **error)
{
    if (install->manifest && digest_equal(&install->manifest->id, id)) {
        *manifest = manifest_ref(install->manifest);
        return TRUE;
    }
    if (!load_as_held(install, id, manifest, error))
        return FALSE;

    const Installed *current = install_current(install);
    if (*manifest && current && digest_equal(&current->manifest, id)) {
        g_clear_pointer(&install->manifest, manifest_unref);
        install->manifest = manifest_ref(*manifest);
    }
    return TRUE;
}

Manifest *install_manifest(const Install *install, const Digest *id)
{
    Manifest *manifest = NULL;
    g_autoptr(GError) error = NULL;
    /* Only a cache changes. */
    log_and_ignore(install_load_manifest((Install *)install, id, &manifest, &error), &error);
    return manifest;
}

gboolean install_save_manifest(Install *install, Manifest *manifest, GError **error)
{
    return install_may_write(install, error) &&
           manifests_save(install->dir, manifest, FS_SAVE_DURABLE, error);
}

gboolean install_remove_metadata(Install *install, GError **error)
{
    g_autofree char *metadata = metadata_folder(install->dir);
    g_autofree char *lock = metadata_path(install->dir, METADATA_LOCK);
    g_auto(GStrv) names = state_remove(install->dir, error) ? fs_list(metadata, error) : NULL;
    if (!names)
        return FALSE;
    /* The store goes before the manifests, without which a rerun could not tell what it holds. */
    g_autofree char *store = metadata_path(install->dir, METADATA_STORE);
    if (!fs_remove_tree(store, error))
        return FALSE;
    if (!g_strv_contains((const char *const *)names, METADATA_DISPLACED))
        set_aside_mark_told(install->dir);
    static const char *const spared[] = {METADATA_LOCK, METADATA_DISPLACED, METADATA_UNTOLD, NULL};
    for (char **name = names; *name; name++) {
        g_autofree char *path = tree_path(metadata, *name);
        if (!g_strv_contains(spared, *name) && !fs_remove_tree(path, error))
            return FALSE;
    }
    g_clear_pointer(&install->lock, lock_release); /* Windows removes no file that is open */
    g_autofree char *untold = metadata_path(install->dir, METADATA_UNTOLD);
    if (!remove_folder_if_empty(untold, error) || !fs_remove(lock, error) ||
        !remove_folder_if_empty(metadata, error))
        return FALSE;
    /* It may be a drive's top folder, or some program's working folder. */
    g_autoptr(GError) cause = NULL;
    log_and_ignore(install->by_link || remove_folder_if_empty(install->dir, &cause), &cause);
    return TRUE;
}

gboolean install_fail_empty(const Install *install, GError **error)
{
    return fail(error, FAIL_USAGE,
                _("The game is not installed in “%s”. Install it with an update, or choose the "
                  "folder where it is."),
                install_dir(install));
}

Manifest *install_require_manifest(Install *install, GError **error)
{
    const Installed *current = install_current(install);
    Manifest *manifest = current ? install_manifest(install, &current->manifest) : NULL;
    if (!current)
        install_fail_empty(install, error);
    else if (!manifest)
        return fail_null(error, FAIL_DAMAGED,
                         _("The launcher's list of the game's files is damaged. Repair the game."));
    return manifest;
}

gboolean install_trim_store(Install *install, guint64 budget, Progress *progress, GError **error)
{
    return install_may_write(install, error) &&
           store_trim(install->dir, install->releases, install->manifest, budget, progress, error);
}

gboolean install_free_store(Install *install, const Manifest *target, guint64 bytes,
                            Progress *progress)
{
    return install_may_write(install, NULL) &&
           store_give_room(install->dir, install->releases, target, bytes, progress);
}

const GPtrArray *install_releases(const Install *install)
{
    return install->releases;
}

void install_note_commit(Install *install, GPtrArray *releases, const Manifest *manifest)
{
    g_ptr_array_unref(install->releases);
    install->releases = g_ptr_array_ref(releases);
    g_clear_pointer(&install->manifest, manifest_unref);
    install->manifest = manifest_ref(manifest);
}

void install_note_failed_commit(Install *install)
{
    gboolean pending = TRUE;
    install->unsettled = !journal_is_pending(install->dir, &pending, NULL) || pending;
}
