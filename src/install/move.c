/*
 * On one volume a move is a rename. Between two, the copy is made inside the new folder's
 * ".outrider", where a rerun can safely throw it away, and is then unloaded by a few renames.
 */
#include "install/move.h"

#include "base/relpath.h"
#include "base/units.h"
#include "install/folder_sync.h"
#include "install/metadata_folder.h"
#include "install/neighbours.h"
#include "install/outward_links.h"
#include "install/path_lookup.h"
#include "install/tree_copy.h"

#include <string.h>

#define ARRIVING "arriving"
#define ARRIVED "arrived"
#define ORIGIN "origin" /* names the old folder until that is empty */

typedef struct {
    const char *game;
    char *to;
    MoveArrived arrived;
    gpointer user;
    Progress *progress;
} FolderMove;

static gboolean refuse_occupied(const FolderMove *move, GError **error)
{
    return fail(error, FAIL_USAGE, _("“%s” is not empty. Choose a new or empty folder."), move->to);
}

/* A drive's top folder has the system's own things in it; an earlier attempt leaves ours. */
static gboolean is_vacant(const FolderMove *move, gboolean *vacant, GError **error)
{
    static const char *const ignored[] = {RELPATH_METADATA_FOLDER, "lost+found", "$RECYCLE.BIN",
                                          "System Volume Information", NULL};
    static const char *const leftovers[] = {METADATA_LOCK, ARRIVING, NULL};
    g_autofree char *metadata = metadata_folder(move->to);
    g_auto(GStrv) names = metadata_list(move->to, error);
    g_auto(GStrv) metadata_names = names ? metadata_list(metadata, error) : NULL;
    if (!metadata_names)
        return FALSE;
    *vacant = TRUE;
    for (char **name = names; *name; name++)
        *vacant = *vacant && g_strv_contains(ignored, *name);
    for (char **name = metadata_names; *name; name++)
        *vacant = *vacant && g_strv_contains(leftovers, *name);
    return TRUE;
}

static const char *const no_executables[] = {NULL};

static gboolean holds_executable(const char *name, const char *const *executables)
{
    g_autofree char *folder = g_strconcat(name, "/", NULL);
    for (const char *const *path = executables; *path; path++)
        if (g_str_equal(*path, name) || g_str_has_prefix(*path, folder))
            return TRUE;
    return FALSE;
}

/* Moves what is in `from` to `to`, the executables and their folders last, and removes `from`. */
static gboolean unload_folder(FolderSync *sync, const char *from, const char *to,
                              const char *const *executables, GError **error)
{
    g_auto(GStrv) names = metadata_list(from, error);
    if (!names)
        return FALSE;
    for (int pass = 0; pass < 2; pass++) {
        for (char **name = names; *name; name++) {
            g_autofree char *source = tree_path(from, *name);
            g_autofree char *target = tree_path(to, *name);
            if (holds_executable(*name, executables) == pass &&
                !folder_sync_rename(sync, source, target, error))
                return FALSE;
        }
        if (!folder_sync_flush(sync, error))
            return FALSE;
    }
    return fs_remove(from, error);
}

static gboolean unload(const FolderMove *move, const char *const *executables, GError **error)
{
    g_autofree char *metadata = metadata_folder(move->to);
    g_autofree char *copy = metadata_path(move->to, ARRIVED);
    g_autofree char *metadata_copy = metadata_folder(copy);
    g_autoptr(FolderSync) sync = folder_sync_new(move->to);
    return unload_folder(sync, metadata_copy, metadata, no_executables, error) &&
           unload_folder(sync, copy, move->to, executables, error);
}

static gboolean require_space(const FolderMove *move, const TreeCopy *tree, GError **error)
{
    guint64 free_bytes = 0;
    if (!fs_free_space(move->to, &free_bytes, error))
        return FALSE;
    if (free_bytes >= tree_copy_space(tree))
        return TRUE;
    return fail(error, FAIL_DISK_FULL,
                _("The game needs %s in “%s”, but only %s is free. Free some space, or choose "
                  "another drive."),
                units_size(tree_copy_space(tree)).text, move->to, units_size(free_bytes).text);
}

static gboolean copy_over(const FolderMove *move, const Install *old, const TreeCopy *tree,
                          GError **error)
{
    g_autofree char *arriving = metadata_path(move->to, ARRIVING);
    g_autofree char *arrived = metadata_path(move->to, ARRIVED);
    g_autofree char *origin = metadata_path(arriving, ORIGIN);
    g_autoptr(GByteArray) document = metadata_document_new();
    metadata_put_text(document, install_dir(old));
    g_autoptr(FolderSync) sync = folder_sync_new(move->to);
    folder_sync_touch_with_parents(sync, arrived);
    folder_sync_touch(sync, move->to);
    if (fs_remove_tree(arriving, error) && require_space(move, tree, error) &&
        tree_copy_run(tree, arriving, move->progress, error) &&
        metadata_save(origin, document, FS_SAVE_DURABLE, error) &&
        folder_sync_rename(sync, arriving, arrived, error))
        return folder_sync_flush(sync, error);
    g_autoptr(GError) cause = NULL;
    log_and_ignore(fs_remove_tree(arriving, &cause), &cause);
    return FALSE;
}

/* The old folder that the new one was copied from, as long as there may be something left of it. */
static char *read_origin(const char *dir)
{
    g_autofree char *path = metadata_path(dir, ORIGIN);
    g_autoptr(GBytes) payload = metadata_load(path, NULL);
    if (!payload)
        return NULL;
    Wire wire = metadata_wire(payload);
    return g_strdup(metadata_text(&wire));
}

static gboolean empty_old_folder(const FolderMove *move, Install *old, const TreeCopy *tree,
                                 const char *const *executables, GError **error)
{
    g_autofree char *origin = metadata_path(move->to, ORIGIN);
    g_autoptr(PathLookup) lookup = path_lookup_new_quick(install_dir(old));
    tree_copy_unlock_source(tree);
    for (const char *const *path = executables; *path; path++) {
        g_autofree char *program = tree_path(install_dir(old), *path);
        Found found;
        if (!path_lookup_find(lookup, *path, &found, error) ||
            (found.info.type == FS_FILE && !fs_remove(program, error)))
            return FALSE;
    }
    return tree_copy_remove_source(tree, error) && install_remove_metadata(old, error) &&
           fs_remove(origin, error);
}

/* The player may have played on in the old folder since an earlier attempt made its copy. */
static gboolean resume(const FolderMove *move, const Install *old, const TreeCopy *tree,
                       const char *const *executables, GError **error)
{
    gboolean copied = FALSE;
    if (!unload(move, executables, error) ||
        !tree_copy_is_in(tree, move->to, &copied, move->progress, error))
        return FALSE;
    return copied || fail(error, FAIL_USAGE,
                          _("“%s” holds an earlier copy of “%s”, and they differ. Remove the one "
                            "that you do not need, or choose another folder."),
                          move->to, install_dir(old));
}

/* Folders get their modes last, as a read-only one can be neither filled nor renamed. */
static gboolean copy_folder_modes(const FolderMove *move, const Install *old, const TreeCopy *tree,
                                  gboolean shared, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(move->to);
    g_autofree char *lock = metadata_path(move->to, METADATA_LOCK);
    gboolean top_too = !shared && fs_same_volume(move->to, parent);
    if (!tree_copy_set_folder_modes(tree, move->to, error) ||
        (top_too && !fs_copy_attributes(install_dir(old), move->to, error)))
        return FALSE;
    fs_inherit_owner(lock);
    return TRUE;
}

static void tell_of_neighbours(const FolderMove *move, const char *from, GStrv neighbours)
{
    g_autofree char *first = g_utf8_make_valid(neighbours[0], -1);
    progress_notice(move->progress, "kept",
                    _("What does not belong to the game, such as “%s”, is still in “%s”."), first,
                    from);
}

/* The copy has brought the old folder's list along. */
static void forget_neighbours(const FolderMove *move)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Install) moved = install_open(move->to, move->game, INSTALL_EXISTING, NULL, &cause);
    log_and_ignore(moved && (!install_current(moved) || neighbours_clear(moved, &cause)), &cause);
}

static gboolean move_by_copy(const FolderMove *move, Install *old, gboolean vacant,
                             GStrv neighbours, GError **error)
{
    const Installed *current = install_current(old);
    g_autoptr(Manifest) manifest = current ? install_manifest(old, &current->manifest) : NULL;
    const char *const *executables = manifest ? manifest->executables : no_executables;
    g_autofree char *arriving = metadata_path(move->to, ARRIVING);
    g_autoptr(TreeCopy) tree = tree_copy_new(install_dir(old), neighbours, move->progress, error);
    /* Asked early as well, so that a refusal makes no folder. */
    if (!tree || (vacant && fs_type(arriving) == FS_ABSENT && !require_space(move, tree, error)))
        return FALSE;
    g_autoptr(Lock) lock = install_lock_folder(move->to, error);
    if (!lock)
        return FALSE;
    gboolean whole = vacant ? copy_over(move, old, tree, error) && unload(move, executables, error)
                            : resume(move, old, tree, executables, error);
    gboolean shared = neighbours[0] != NULL;
    if (!whole || !copy_folder_modes(move, old, tree, shared, error) ||
        !install_require_idle(old, error) || !move->arrived(move->user, move->to, error) ||
        !empty_old_folder(move, old, tree, executables, error))
        return FALSE;
    g_clear_pointer(&lock, lock_release);
    if (shared) {
        tell_of_neighbours(move, install_dir(old), neighbours);
        forget_neighbours(move);
    }
    return TRUE;
}

/* Windows renames no folder with an open file in it, so the lock cannot be held for this. */
static gboolean move_by_rename(const FolderMove *move, const char *from, GError **error)
{
    g_autofree char *old_parent = g_path_get_dirname(from);
    g_autofree char *new_parent = g_path_get_dirname(move->to);
    if (!fs_make_folders(new_parent, error))
        return FALSE;
    /* A folder that changes its parent must be writable. */
    gboolean read_only = fs_set_folder_writable(from, TRUE);
    gboolean renamed = fs_rename(from, move->to, error);
    if (read_only)
        fs_set_folder_writable(renamed ? move->to : from, FALSE);
    if (!renamed)
        return FALSE;
    if (fs_flush_folder(new_parent, error) && fs_flush_folder(old_parent, error) &&
        move->arrived(move->user, move->to, error))
        return TRUE;
    g_autoptr(GError) cause = NULL;
    log_and_ignore(fs_rename(move->to, from, &cause), &cause);
    return FALSE;
}

static gboolean was_copied_from(const FolderMove *move, const char *from)
{
    g_autofree char *copy = metadata_path(move->to, ARRIVED);
    g_autofree char *origin = read_origin(move->to);
    if (!origin)
        origin = read_origin(copy);
    return g_strcmp0(origin, from) == 0;
}

/* The old folder is not ours: there is nothing to move, or an earlier attempt has moved it. */
static gboolean adopt_destination(const FolderMove *move, gboolean vacant, GError **error)
{
    g_autofree char *game = install_find_game(move->to);
    g_autofree char *origin = metadata_path(move->to, ORIGIN);
    if (!vacant && g_strcmp0(game, move->game) != 0)
        return refuse_occupied(move, error);
    return move->arrived(move->user, move->to, error) && fs_remove(origin, error);
}

static gboolean move_from(const FolderMove *move, const char *from, GError **error)
{
    if (tree_is_inside(move->to, from) || tree_is_inside(from, move->to))
        return fail(error, FAIL_USAGE,
                    _("Neither of “%s” and “%s” may lie inside the other. Choose another folder."),
                    from, move->to);
    g_autoptr(Install) old =
        install_open(from, move->game, INSTALL_EXISTING, move->progress, error);
    gboolean vacant = FALSE;
    if (!old || !is_vacant(move, &vacant, error))
        return FALSE;
    if (fs_type(move->to) == FS_FILE)
        return refuse_occupied(move, error);
    if (!install_is_locked(old))
        return adopt_destination(move, vacant, error);
    if (!vacant && !was_copied_from(move, from))
        return refuse_occupied(move, error);
    g_auto(GStrv) neighbours =
        install_require_idle(old, error) ? neighbours_list(old, error) : NULL;
    if (!neighbours || !outward_links_anchor(from, neighbours, error))
        return FALSE;

    g_autofree char *parent = g_path_get_dirname(from);
    if (!vacant || neighbours[0] || !fs_same_volume(from, move->to) ||
        !fs_same_volume(from, parent) || !fs_remove(move->to, NULL))
        return move_by_copy(move, old, vacant, neighbours, error);
    g_clear_pointer(&old, install_close);
    return move_by_rename(move, from, error);
}

gboolean install_move(const char *from, const char *to, const char *game, MoveArrived arrived,
                      gpointer user, Progress *progress, GError **error)
{
    g_autofree char *source = fs_resolve(from);
    g_autofree char *target = fs_resolve(to);
    FolderMove move = {game, target, arrived, user, progress};
    if (!g_str_equal(source, target))
        return move_from(&move, source, error);
    /* The new folder is remembered already, and the old one may still be waiting to be emptied. */
    g_autofree char *origin = read_origin(target);
    return origin && *origin ? move_from(&move, origin, error) : arrived(user, target, error);
}
