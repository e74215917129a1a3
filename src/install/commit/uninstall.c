#include "install/commit/uninstall.h"

#include "install/metadata_folder.h"
#include "install/path_lookup.h"
#include "install/state.h"
#include "install/store.h"
#include "install/survey/survey_private.h"

static gboolean remove_entry(const Scan *scan, PathLookup *lookup, guint index, GError **error)
{
    const ManifestEntry *entry = &scan->manifest->entries[index];
    Found found;
    if (!path_lookup_find(lookup, entry->path, &found, error))
        return FALSE;
    if (!scan_still_holds(scan, index, &found.info))
        return TRUE;
    g_autofree char *path = tree_path(scan->dir, found.path);
    return entry->type == ENTRY_FOLDER ? remove_folder_if_empty(path, error)
                                       : fs_remove(path, error);
}

static gboolean remove_unchanged(Install *install, Manifest *manifest, Progress *progress,
                                 GError **error)
{
    g_autoptr(Survey) survey = survey_take(install, manifest, SURVEY_STAMPS, progress, error);
    if (!survey || !scan_confirm(survey->old, NULL, G_MAXUINT64, progress, error) ||
        !install_require_idle(install, error))
        return FALSE;
    const Scan *scan = survey->old;
    g_autoptr(PathLookup) lookup = path_lookup_new_quick(scan->dir);
    for (const char *const *path = manifest->executables; *path; path++) {
        g_autofree char *executable = tree_path(scan->dir, *path);
        g_autofree char *folder = tree_parent(executable);
        const char *const folders[] = {folder};
        guint index = (guint)(manifest_find(manifest, *path) - manifest->entries);
        if (!remove_entry(scan, lookup, index, error) ||
            !fs_flush_folders(scan->dir, folders, 1, error))
            return FALSE;
    }

    for (guint i = manifest->count; i-- > 0;)
        if (!progress_check(progress, error) || !remove_entry(scan, lookup, i, error))
            return FALSE;
    return TRUE;
}

static gboolean remove_game(Install *install, Progress *progress, GError **error)
{
    const Installed *current = install_current(install);
    if (!current)
        return TRUE;
    g_autoptr(Manifest) manifest = NULL;
    if (!install_load_manifest(install, &current->manifest, &manifest, error))
        return FALSE;
    if (!manifest)
        return fail(error, FAIL_DAMAGED,
                    _("The list of the game's files is damaged, so they cannot be told from "
                      "yours. Repair the game, then uninstall it."));
    return install_require_idle(install, error) &&
           remove_unchanged(install, manifest, progress, error);
}

gboolean install_remove(Install *install, Progress *progress, GError **error)
{
    if (!install_is_locked(install))
        return TRUE; /* the folder was never ours */
    gboolean known = install_current(install) != NULL;
    if (!install_may_write(install, error) || !remove_game(install, progress, error) ||
        !store_take_outgoing(install_dir(install), progress, error) ||
        !store_empty(install_dir(install), install_releases(install), progress, error) ||
        !install_remove_metadata(install, error))
        return FALSE;
    g_auto(GStrv) left = metadata_list(install_dir(install), NULL);
    if (known && left && left[0])
        progress_notice(progress, "kept",
                        _("Your own files, such as saves, settings and mods, are still in “%s”."),
                        install_dir(install));
    return TRUE;
}
