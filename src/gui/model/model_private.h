/* What model.c offers to the other files of the model, and not to widgets. */
#pragma once

#include "gui/model/model.h"

/* Checks for an update. During a pause that is always quiet, and starts no download. */
void model_check(Model *model, gboolean quiet);
/* Takes the job, and runs it without ending a pause or a failure. */
void model_schedule(Model *model, Job *job);
/* Remembers the job for Retry. Takes the failure, which is NULL only for a pause. */
void model_halt(Model *model, const Job *job, GError *failure);
void model_clear_halt(Model *model);
/* Cancels a check or download, and drops the job that waits for the folder. */
void model_stop_work(Model *model);
/* Stops an update or repair, and remembers it with its figures for Resume. */
void model_pause(Model *model, const Job *job);
/* Runs the halted job again. */
void model_resume(Model *model);
/* Cancels the jobs of a kind that began before `limit`, or with NULL all. TRUE if there was one. */
gboolean model_give_up(Model *model, JobKind kind, const Job *limit);
void message_free(Message *message);
