/* Stands in for the engine: finishes the model's jobs with the results that a test makes up. */
#pragma once

#include "gui/model/model.h"

#define SCRIPT_NOW G_GINT64_CONSTANT(1798200000) /* 25 December 2026, 12:00 UTC */

/* The unfinished job of that kind, or NULL. */
Job *script_find(Model *model, JobKind kind);
/*
 * The same, which must exist. One that needs the folder is given a copy of the model's status, or
 * at first that of an empty folder, for the test to change.
 */
Job *script_job(Model *model, JobKind kind);
void script_fail(Model *model, JobKind kind, FailCode code, const char *message);
void script_succeed(Model *model, JobKind kind);

/* Gives the job an outcome that names `version`, and installs it unless the job is a check. */
Job *script_outcome(Model *model, JobKind kind, const char *version);
/* Answers the first status with `installed` (may be NULL), and the check with `offered`. */
void script_start(Model *model, const char *installed, const char *offered);
void script_set(char **field, const char *text);
void script_sign_in(Model *model, const char *user);
/* Sets the progress of the folder's job, as it would be read at `seconds`. */
void script_progress(Model *model, guint64 done, guint64 total, gint64 seconds);
