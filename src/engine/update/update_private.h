/*
 * An update run in its steps, for play/, which tries it again in other ways. The folder's lock
 * is held from update_run_open to update_run_clear, except in a dry run that finds it taken.
 */
#pragma once

#include "engine/update/target.h"
#include "engine/update/update.h"
#include "install/commit/stage.h"

typedef struct {
    Launcher *launcher;
    Progress *progress;
    UpdateOptions options;
    SurveyDepth depth;
    CommitKind kind;

    Install *install;
    ChannelSelection *selection;
    Remote *remote;
    Outcome *outcome;
    gboolean restoring; /* the components stay as they are, whatever is chosen */
    char *wanted;       /* the version that following the channel chose, or NULL */
    GError
        *disk_full; /* the disk was too full to keep the channel file, which no commit may skip */
} UpdateRun;

/* The caller has set the first group of fields. Makes no folder. */
MUST_CHECK gboolean update_run_open(UpdateRun *run, GError **error);
void update_run_clear(UpdateRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UpdateRun, update_run_clear)

/* The update that launcher_update does, on an open change. */
MUST_CHECK gboolean update_run_follow_channel(UpdateRun *run, GError **error);

/* Keeps a failure of that for the studio's counts, if it left the wanted version uninstalled. */
void update_run_count_failure(const UpdateRun *run, const GError *cause);

/* Makes the installed release whole without a check, on an open change that has one. */
MUST_CHECK gboolean update_run_restore(UpdateRun *run, GError **error);
