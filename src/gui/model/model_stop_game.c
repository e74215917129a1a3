#include "gui/model/model_stop_game.h"

#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

gboolean model_is_stopping_game(const Model *model)
{
    for (guint i = 0; i < model->jobs->len; i++)
        if (((const Job *)model->jobs->pdata[i])->kind == JOB_STOP_GAME)
            return TRUE;
    return FALSE;
}

gboolean model_can_stop_game(const Model *model)
{
    return (model->games > 0 || model->game_running) && !model_is_stopping_game(model);
}

void model_stop_game(Model *model)
{
    if (!model_can_stop_game(model))
        return;
    Job *stop = job_new(JOB_STOP_GAME, NULL);
    stop->children = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < model->jobs->len; i++) {
        const Job *job = model->jobs->pdata[i];
        guint child = job->kind == JOB_WAIT_FOR_GAME && job->game ? game_abandon(job->game) : 0;
        if (child)
            g_array_append_val(stop->children, child);
    }
    model->play_requested_at = 0;
    model_schedule(model, stop);
}

void model_after_stop_game(Model *model, Job *job)
{
    if (job->error) {
        model_tell(model, TRUE, "%s", job->error->message);
        return;
    }
    model_tell(model, FALSE, _("The game was stopped."));
    /* A game that another program started is looked for again at once. */
    model->watched_at = 0;
}
