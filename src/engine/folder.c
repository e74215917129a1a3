#include "engine/folder.h"

#include "engine/background/schedule.h"
#include "engine/changed_files.h"
#include "engine/channel_selection.h"
#include "engine/left_files.h"
#include "install/commit/journal.h"
#include "install/commit/stage.h"
#include "install/commit/uninstall.h"
#include "install/move.h"
#include "install/neighbours.h"
#include "install/survey/survey.h"
#include "platform/fs.h"

GStrv launcher_verify(Launcher *launcher, GStrv *changed, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install_to_read(launcher, progress, error);
    g_autoptr(Manifest) manifest = install ? install_require_manifest(install, error) : NULL;
    g_autoptr(Survey) survey =
        manifest ? survey_take(install, manifest, SURVEY_HASHES, progress, error) : NULL;
    /* The stamps are fresh now, so a second survey reads nothing again where they could be saved.
     */
    g_autoptr(Survey) update =
        survey ? survey_take(install, manifest, SURVEY_STAMPS, progress, error) : NULL;
    if (!update)
        return NULL;
    *changed = survey_changed(update);
    changed_files_save(install, *changed);
    return survey_damage(survey);
}

static gboolean remember(gpointer launcher, const char *dir, GError **error)
{
    g_autofree char *old_dir = launcher_dir(launcher);
    if (!launcher_remember_dir(launcher, dir, error))
        return FALSE;
    schedule_refresh(launcher, old_dir);
    return TRUE;
}

gboolean launcher_move(Launcher *launcher, const char *dir, Progress *progress, GError **error)
{
    g_autofree char *from = launcher_dir(launcher);
    g_autofree char *to = launcher_absolute_path(dir, error);
    launcher_end_background_run(launcher, progress);
    return to && install_move(from, to, launcher_profile(launcher)->id, remember, launcher,
                              progress, error);
}

gboolean launcher_uninstall(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_EXISTING, progress, error);
    if (!install)
        return FALSE;
    launcher_expect_empty_dir(launcher);
    if (install_current(install))
        left_files_save(launcher, install);
    if (!install_remove(install, progress, error))
        return FALSE;
    if (fs_type(install_dir(install)) == FS_ABSENT)
        left_files_forget(launcher, install);
    schedule_end_with_game(launcher, progress);
    return TRUE;
}

gboolean launcher_cancel_install(Launcher *launcher, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_EXISTING, NULL, error);
    if (!install || !install_is_locked(install) || install_current(install))
        return install != NULL;
    /* The metadata folder stays if it holds a choice of channel or an access code. */
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    if (g_hash_table_size(selection->codes) ||
        !g_str_equal(selection->channel, launcher_profile(launcher)->channel))
        return stage_drop_others(install, NULL, 0, error);
    launcher_expect_empty_dir(launcher);
    return install_remove(install, NULL, error);
}

void launcher_repeat_set_aside_notices(Launcher *launcher, Progress *progress)
{
    g_autofree char *dir = launcher_dir(launcher);
    gboolean pending = FALSE;
    /* Whoever finishes that commit gives its notices. */
    if (journal_is_pending(dir, &pending, NULL) && !pending)
        set_aside_repeat_notices(dir, progress);
}

void launcher_mark_set_aside_told(Launcher *launcher)
{
    g_autofree char *dir = launcher_dir(launcher);
    set_aside_mark_told(dir);
}

GPtrArray *launcher_list_set_aside(Launcher *launcher, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, NULL, error);
    return install ? set_aside_list(install_dir(install), error) : NULL;
}

gboolean launcher_delete_set_aside(Launcher *launcher, const char *name, GError **error)
{
    g_autofree char *dir = launcher_dir(launcher);
    g_autofree char *owner = install_find_game(dir);
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_EXISTING, NULL, error);
    if (!install)
        return FALSE;
    gboolean deleted = set_aside_delete(install_dir(install), name, error);
    /* After an uninstall, taking the lock has made metadata again, which must not stay behind. */
    if (!owner && !install_current(install) && !install_remove(install, NULL, NULL))
        g_info("the metadata folder was not removed");
    return deleted;
}

/* A channel that was chosen before the first install goes along to the new folder. */
static void carry_selection(Launcher *launcher, const char *to)
{
    g_autoptr(Install) old = launcher_open_install(launcher, INSTALL_EXISTING, NULL, NULL);
    if (!old || !install_is_locked(old) || install_current(old))
        return;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, old);
    g_autoptr(Install) new =
        install_open(to, launcher_profile(launcher)->id, INSTALL_LOOK, NULL, NULL);
    if (new && !install_current(new) && !channel_selection_save(selection, launcher, new, NULL))
        g_info("the choice of channel was not carried over");
}

gboolean launcher_set_dir(Launcher *launcher, const char *dir, GError **error)
{
    g_autofree char *absolute = launcher_absolute_path(dir, error);
    if (!absolute)
        return FALSE;
    g_autofree char *resolved = fs_resolve(absolute);
    FsType type = fs_type(resolved);
    if (type != FS_FOLDER && type != FS_ABSENT)
        return fail(error, FAIL_USAGE, _("“%s” is not a folder. Choose a folder for the game."),
                    dir);
    g_autofree char *game = install_find_game(resolved);
    if (game && !g_str_equal(game, launcher_profile(launcher)->id))
        return fail(error, FAIL_USAGE, _("“%s” holds another game, %s. Choose another folder."),
                    dir, game);
    if (!game && !neighbours_check_folder(resolved, error))
        return FALSE;
    carry_selection(launcher, absolute);
    return remember(launcher, absolute, error);
}
