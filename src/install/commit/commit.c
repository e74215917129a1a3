#include "install/commit/commit.h"

#include "install/commit/stage_private.h"
#include "install/commit/steps.h"
#include "install/commit/transaction.h"
#include "install/folder_sync.h"
#include "install/manifests.h"
#include "install/metadata_folder.h"
#include "install/state.h"
#include "install/store.h"

/*
 * The store checks every file before it deletes it. Checking the smallest now too, where the saves
 * are, tells the player at once, and costs the same few milliseconds for a game of any size.
 */
#define CONFIRMED_BYTES ((guint64)32 * 1024 * 1024)

/* Saved ahead of the commit, so that finishing it after a crash has them too. */
static void save_stamps(const Stage *stage)
{
    g_autofree Stamp *stamps = scan_clean_stamps(stage->survey->target);
    for (guint t = 0; t < stage->target->count; t++)
        if (stage->survey->incoming[t])
            stamps[t] = stage->slots[t];
    stamps_save(stage->dir, stage->target, stamps);
}

/* Recovery reads a missing slot as a step taken, so the slots' names must be durable. */
static gboolean flush_names(const Stage *stage, GError **error)
{
    g_autoptr(FolderSync) sync = folder_sync_new(stage->dir);
    g_autofree char *manifest = manifests_path(stage->dir, &stage->target->id);
    folder_sync_touch_with_parents(sync, manifest);
    guint last_folder = G_MAXUINT;
    for (guint t = 0; t < stage->target->count; t++) {
        guint folder = stage->target->entries[t].number / SLOTS_A_FOLDER;
        if (!stage->survey->incoming[t] || folder == last_folder)
            continue;
        g_autofree char *slot = stage_slot(stage, t);
        folder_sync_touch_with_parents(sync, slot);
        last_folder = folder;
    }
    return folder_sync_flush(sync, error);
}

/* Recovery reads a full outgoing slot as a step taken, so earlier commits must leave none. */
static gboolean clear_outgoing(const char *dir, Progress *progress, GError **error)
{
    g_autofree char *outgoing = metadata_path(dir, METADATA_OUTGOING);
    FsInfo info;
    return fs_stat(outgoing, &info, error) &&
           (info.type == FS_ABSENT || store_take_outgoing(dir, progress, error));
}

static gboolean confirm_outgoing(Survey *survey, Progress *progress, GError **error)
{
    if (!survey->old || survey->repairs)
        return TRUE;
    progress_show_as(progress, PHASE_COMMIT);
    gboolean confirmed =
        scan_confirm(survey->old, survey->outgoing, CONFIRMED_BYTES, progress, error);
    progress_show_as(progress, PHASE_IDLE);
    return confirmed;
}

/* Saved ahead of the commit, as nothing after the commit point may need disk space. */
static gboolean save_keep_history(const Stage *stage, GError **error)
{
    g_autoptr(KeepHistory) history =
        keep_history_load(stage->dir, install_releases(stage->survey->install), error);
    if (!history)
        return FALSE;
    if (stage->survey->old)
        keep_history_add(history, stage->survey->old->manifest);
    keep_history_add(history, stage->target);
    return keep_history_save(history, stage->dir, error);
}

static gboolean commit_state_only(const Stage *stage, const GPtrArray *releases, GError **error)
{
    if (stage->survey->target != stage->survey->old)
        save_stamps(stage);
    if (!state_equal(releases, install_releases(stage->survey->install)) &&
        !(flush_names(stage, error) && state_prepare(stage->dir, releases, error) &&
          state_publish(stage->dir, error)))
        return FALSE;
    g_autofree char *folder = metadata_stage_path(stage->dir, &stage->target->id);
    g_autoptr(GError) cause = NULL;
    log_and_ignore(fs_remove_tree(folder, &cause), &cause);
    return TRUE;
}

static gboolean commit_tree(const Stage *stage, const GPtrArray *releases, Progress *progress,
                            GError **error)
{
    Install *install = stage->survey->install;
    if (!install_require_idle(install, error) ||
        !confirm_outgoing(stage->survey, progress, error) ||
        !clear_outgoing(stage->dir, progress, error) || !flush_names(stage, error) ||
        !state_prepare(stage->dir, releases, error))
        return FALSE;
    g_autoptr(Journal) journal = steps_for_commit(stage->survey, stage->slots, error);
    if (!journal || !progress_check(progress, error))
        return FALSE;
    save_stamps(stage);
    if (transaction_run(stage->dir, journal, progress, error))
        return TRUE;

    install_note_failed_commit(install);
    return FALSE;
}

gboolean stage_commit(Stage *stage, const Installed *release, CommitKind kind, Progress *progress,
                      GError **error)
{
    Install *install = stage->survey->install;
    g_assert(stage->slots && digest_equal(&release->manifest, &stage->target->id) &&
             release->omitted == stage->target->omitted);
    if (!install_may_write(install, error) || !save_keep_history(stage, error))
        return FALSE;
    g_autoptr(GPtrArray) releases = state_after(install_releases(install), release, kind);
    if (!(stage->survey->changes_tree ? commit_tree(stage, releases, progress, error)
                                      : commit_state_only(stage, releases, error)))
        return FALSE;

    state_save_spare(stage->dir, releases);
    g_autofree char *mixed = metadata_path(stage->dir, METADATA_MIXED);
    g_autoptr(GError) cause = NULL;
    log_and_ignore(fs_type(mixed) == FS_ABSENT || fs_remove(mixed, &cause), &cause);
    install_note_commit(install, releases, stage->target);
    return TRUE;
}
