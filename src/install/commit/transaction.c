#include "install/commit/transaction.h"

#include "install/commit/displaced.h"
#include "install/commit/undo.h"
#include "install/metadata_folder.h"
#include "install/state.h"
#include "install/store.h"
#include "platform/running.h"

static gboolean take_step(const char *dir, const Journal *journal, const Step *step,
                          FolderSync *sync, GError **error)
{
    g_autofree char *path = tree_path(dir, step->path);
    g_autofree char *place = journal_place(journal, dir, step);
    FsInfo info;
    switch (step->kind) {
    case STEP_OUT:
        return folder_sync_rename(sync, path, place, error);
    case STEP_REMOVE_FOLDER:
        return folder_sync_remove_if_empty(sync, path, error);
    case STEP_DISPLACE:
        return fs_stat(path, &info, error) &&
               (info.type == FS_ABSENT || folder_sync_rename(sync, path, place, error));
    case STEP_RENAME_FOLDER: {
        g_autofree char *former = tree_path(dir, step->other);
        return folder_sync_rename(sync, former, place, error) &&
               folder_sync_rename(sync, place, path, error);
    }
    case STEP_MAKE_FOLDER:
        folder_sync_touch(sync, path);
        return fs_make_folders(path, error);
    default:
        return folder_sync_rename(sync, place, path, error);
    }
}

/* The folders that files move to are durable before the first one does. */
static gboolean make_places(const char *dir, const Journal *journal, FolderSync *sync,
                            GError **error)
{
    for (guint i = 0; i < journal->steps->len; i++) {
        const Step *step = journal_step(journal, i);
        gboolean opens_folder = step->kind == STEP_OUT && step->slot % SLOTS_A_FOLDER == 0;
        if (!opens_folder && !step_uses_displaced_folder(step))
            continue;
        g_autofree char *place = journal_place(journal, dir, step);
        g_autofree char *folder = tree_parent(place);
        if (!folder_sync_make_folders(sync, folder, error))
            return FALSE;
    }
    return folder_sync_flush(sync, error);
}

static gboolean takes_executable_out(const Step *step)
{
    return step->barrier && (step->kind == STEP_OUT || step->kind == STEP_DISPLACE);
}

/* All steps, but not the flush after the last: a failure here can always be undone. */
static gboolean take_steps(const char *dir, const Journal *journal, FolderSync *sync,
                           Progress *progress, GError **error)
{
    for (guint i = 0; i < journal->steps->len; i++) {
        const Step *step = journal_step(journal, i);
        const Step *before = i ? journal_step(journal, i - 1) : NULL;
        if ((step->barrier || (before && before->barrier)) && !folder_sync_flush(sync, error))
            return FALSE;
        /* A shortcut may have started the game since we last looked. From here on none can. */
        if (before && takes_executable_out(before) && !takes_executable_out(step) &&
            !folder_require_idle(dir, error))
            return FALSE;
        if (!take_step(dir, journal, step, sync, error))
            return FALSE;
        progress_add(progress, step->size);
    }
    return TRUE;
}

static gboolean finish(const char *dir, const Journal *journal, FolderSync *sync,
                       Progress *progress, GError **error)
{
    if (!folder_sync_flush(sync, error) || !state_publish(dir, error) ||
        !displace_changed_outgoing(dir, journal, sync, progress, error))
        return FALSE;
    displaced_announce(dir, journal, sync, progress);
    displaced_prune(dir, journal);
    if (!journal_remove(dir, error))
        return FALSE;

    g_autofree char *stage = metadata_stage_path(dir, &journal->target);
    g_autoptr(GError) cause = NULL;
    log_and_ignore(fs_remove_tree(stage, &cause), &cause);
    log_and_ignore(store_take_outgoing(dir, progress, &cause), &cause);
    return TRUE;
}

static gboolean abandon(const char *dir, Journal *journal, FolderSync *sync, Progress *progress,
                        GError **error)
{
    if (!undo_commit(dir, journal, sync, progress, error))
        return FALSE;
    displaced_prune(dir, journal);
    if (!journal_remove(dir, error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    log_and_ignore(store_take_outgoing(dir, progress, &cause), &cause);
    return TRUE;
}

/* Flushes every folder first: the crashed commit may have left its renames in the cache. */
static gboolean settle(const char *dir, Journal *journal, Progress *progress, GError **error)
{
    g_autoptr(FolderSync) sync = folder_sync_new(dir);
    for (guint i = 0; i < journal->steps->len; i++) {
        g_autofree char *path = tree_path(dir, journal_step(journal, i)->path);
        g_autofree char *place = journal_place(journal, dir, journal_step(journal, i));
        folder_sync_touch(sync, path);
        if (place)
            folder_sync_touch_with_parents(sync, place);
    }
    g_autofree char *last =
        journal_place(journal, dir, journal_step(journal, journal->steps->len - 1));
    FsInfo slot;
    if (!folder_sync_flush(sync, error) || !fs_stat(last, &slot, error))
        return FALSE;
    gboolean committed = !journal->undoing && slot.type == FS_ABSENT;
    g_info("%s the commit of %s", committed ? "finishing" : "undoing",
           digest_hex(&journal->target).text);
    return committed ? finish(dir, journal, sync, progress, error)
                     : abandon(dir, journal, sync, progress, error);
}

static guint64 bytes_moved(const Journal *journal)
{
    guint64 bytes = 0;
    for (guint i = 0; i < journal->steps->len; i++)
        bytes += journal_step(journal, i)->size;
    return bytes;
}

gboolean transaction_run(const char *dir, Journal *journal, Progress *progress, GError **error)
{
    g_autoptr(FolderSync) sync = folder_sync_new(dir);
    g_autoptr(GError) cause = NULL;
    progress_begin(progress, PHASE_COMMIT, bytes_moved(journal));
    if (!journal_save(journal, dir, error)) {
        log_and_ignore(journal_remove(dir, &cause), &cause);
        return FALSE;
    }
    if (make_places(dir, journal, sync, &cause) && take_steps(dir, journal, sync, progress, &cause))
        return finish(dir, journal, sync, progress, error);

    g_info("the commit failed: %s", cause->message);
    if (fail_is(cause, FAIL_MISSING))
        cause->code = FAIL_DISK; /* it was there when the steps were planned */
    /* A file that cannot be put back matters more than the one that could not be moved. */
    return settle(dir, journal, progress, error) && fail_with(error, &cause);
}

/*
 * No crash tears a journal, but a failing disk can. The outgoing slots hold only shipped files, so
 * the store takes them, and the next repair or update puts a whole release together again.
 */
static gboolean give_up_journal(const char *dir, Progress *progress, GError **error)
{
    progress_notice(progress, "state-lost",
                    _("The record of an unfinished update is damaged. An update or a repair will "
                      "make the game whole again."));
    g_autofree char *displaced = metadata_path(dir, METADATA_DISPLACED);
    if (fs_type(displaced) == FS_FOLDER)
        progress_notice(progress, "displaced",
                        _("If you miss a file of your own, it is set aside in “%s”."), displaced);
    return journal_mark_torn(dir, error);
}

gboolean transaction_settle(const char *dir, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Journal) journal = journal_load(dir, &cause);
    if (journal) {
        progress_begin(progress, PHASE_COMMIT, 0);
        return settle(dir, journal, progress, error);
    }
    if (!metadata_is_lost(cause))
        return fail_with(error, &cause);
    if (fail_is(cause, FAIL_DAMAGED) && !give_up_journal(dir, progress, error))
        return FALSE;
    g_clear_error(&cause);
    log_and_ignore(store_take_outgoing(dir, progress, &cause), &cause);
    return TRUE;
}

gboolean folder_require_idle(const char *path, GError **error)
{
    g_autofree char *program = process_find_running(path);
    return !program || fail_game_running(program, error);
}

gboolean fail_game_running(const char *program, GError **error)
{
    return fail(error, FAIL_BUSY, _("The game is running (%s). Close it and try again."), program);
}
