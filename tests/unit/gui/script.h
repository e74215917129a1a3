/* Stands in for the engine: finishes the model's jobs with the results that a test makes up. */
#pragma once

#include "gui/model/view_state.h"

#define SCRIPT_NOW G_GINT64_CONSTANT(1798200000) /* 25 December 2026, 12:00 UTC */

#define assert_shows(model, field, text)                                                           \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(ViewState) shown = view_state_new(model);                                        \
        g_assert_cmpstr(shown->field, ==, text);                                                   \
    }                                                                                              \
    G_STMT_END

/* A new model after script_start. */
Model *script_started(const char *installed, const char *offered);
guint script_offers(const Model *model);

/* The unfinished job of that kind, or NULL. */
Job *script_find(Model *model, JobKind kind);
/*
 * The same, which must exist. One that needs the folder is given a copy of the model's status, or
 * at first that of an empty folder, for the test to change.
 */
Job *script_job(Model *model, JobKind kind);
void script_fail(Model *model, JobKind kind, FailCode code, const char *message);
/* As when the folder's drive is unplugged. */
void script_fail_for_folder(Model *model, JobKind kind, const char *message);
void script_succeed(Model *model, JobKind kind);

/* Gives the job an outcome that names `version`, and installs it unless the job is a check. */
Job *script_outcome(Model *model, JobKind kind, const char *version);
/* Answers the first status with `installed` (may be NULL), and the check with `offered`. */
void script_start(Model *model, const char *installed, const char *offered);
void script_set(char **field, const char *text);
/* In both, `paths` has spaces between them. The Nth file that was set aside has N × 1.2 MB. */
void script_change_files(Status *status, const char *paths);
void script_list_set_aside(Model *model, const char *paths);
/* Russian voices of 400 MB, and HD art of 1.2 GB. Each downloads three quarters of that. */
GPtrArray *script_components(gboolean has_art);
void script_sign_in(Model *model, const char *user);
/* Sets the progress of the folder's job, as it would be read at `seconds`. */
void script_progress(Model *model, guint64 done, guint64 total, gint64 seconds);
