#include "gui/model/model_play_request.h"
#include "gui/model/model_commands.h"

#define RESTART_SECONDS 30

void model_request_play(Model *model)
{
    const Job *current = model_current(model);
    /* A shortcut that is opened twice must not start two games. */
    if (current && (current->kind == JOB_LAUNCH || current->kind == JOB_PREREQUISITE))
        return;
    model->play_requested_at = model->now;
    model_follow_play_request(model);
}

void model_keep_restart(Model *model, const Job *job)
{
    if (model->restarting && job->game_running && (model->pressed_early || model->play_when_ready))
        model->play_requested_at = model->now;
}

void model_follow_play_request(Model *model)
{
    State state = model_state(model);
    if (!model->play_requested_at || (!model->status && !model->halted) || state == STATE_BUSY)
        return;
    gboolean running = state == STATE_RUNNING || model->games > 0 || model->game_running;
    model->play_awaits_exit |= running;
    if (running)
        return;
    /* The check tells whether resuming would only wait for a connection. */
    gboolean can_skip_pause = state == STATE_PAUSED && model_is_playable(model);
    if (can_skip_pause && model->work && model->work->kind == JOB_CHECK)
        return;
    gboolean late =
        model->play_awaits_exit && model->now - model->play_requested_at > RESTART_SECONDS;
    model->play_requested_at = 0;
    model->play_awaits_exit = FALSE;
    if (late || model->dialog == DIALOG_CRASH)
        return;
    if (can_skip_pause && model->offline) {
        model_play(model, TRUE);
        return;
    }
    /* With this, a first install takes the default components and asks nothing. */
    model->play_when_ready |= state == STATE_NOT_INSTALLED;
    if (state != STATE_WORKING && state != STATE_RECONNECTING)
        model_press(model);
    /* The press may have begun only a check. */
    model->pressed_early = model_state(model) == STATE_CHECKING;
    model->play_when_ready = state != STATE_READY;
}
