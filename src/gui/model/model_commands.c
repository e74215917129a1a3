#include "gui/model/model_commands.h"

#include "gui/model/model_channels.h"
#include "gui/model/model_components.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_feed.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

void model_check_now(Model *model)
{
    if (!model->status || model_current(model) || model->queued)
        return;
    Job *job = job_new(JOB_CHECK, NULL);
    job->asked = TRUE;
    job->quiet = model->pause || model_state(model) == STATE_RUNNING;
    model_schedule(model, job);
}

void model_press(Model *model)
{
    switch (model_state(model)) {
    case STATE_CHECKING:
        model->pressed_early = TRUE;
        break;
    case STATE_NOT_INSTALLED:
        model_install(model);
        break;
    case STATE_WORKING:
    case STATE_RECONNECTING:
        model_pause(model, model_current(model));
        break;
    case STATE_PAUSED:
        model_resume(model);
        break;
    case STATE_FAILED:
        if (model_remedy(model) == REMEDY_NEW_CODE)
            model_show_channels(model);
        else
            model_resume(model);
        break;
    case STATE_READY:
        model_play(model, TRUE);
        break;
    case STATE_MAINTENANCE:
        model_check_now(model);
        break;
    case STATE_BUSY:
    case STATE_RUNNING:
        break;
    }
}

void model_launch(Model *model, PlayMode mode, gboolean with_token)
{
    if (with_token && model->status->needs_account && !model_user(model)) {
        model_show_dialog(model, DIALOG_SIGN_IN);
        model->play_after_sign_in = TRUE;
        return;
    }
    const Job *current = model_current(model);
    if (current && job_can_pause(current))
        model_pause(model, current);
    Job *job = job_new(JOB_LAUNCH, NULL);
    job->mode = mode;
    job->without_token = !with_token;
    job->names = g_strdupv((GStrv)model->waived->pdata);
    model->play_when_ready = model->pressed_early = model->play_awaits_exit = FALSE;
    model->play_requested_at = 0;
    progress_estimate_start(&model->estimate, PHASE_COPY);
    model_schedule(model, job);
}

void model_play(Model *model, gboolean with_token)
{
    State state = model_state(model);
    gboolean insists = state != STATE_READY && state != STATE_CHECKING;
    if (model_is_installed(model))
        model_launch(model, insists ? PLAY_AS_INSTALLED : PLAY_AFTER_CHECK, with_token);
}

void model_choose_version(Model *model, const char *version)
{
    Job *job = job_new(JOB_UPDATE, version);
    job->drop_pin = version == NULL;
    model_run(model, job);
}

void model_repair(Model *model)
{
    gboolean ask = model->dialog != DIALOG_REPAIR && model_changed_files(model) > 0;
    model_show_dialog(model, ask ? DIALOG_REPAIR : DIALOG_NONE);
    if (!ask)
        model_run(model, job_new(JOB_REPAIR, NULL));
}

void model_choose_folder(Model *model, const char *dir)
{
    /* Nothing can be taken out of a folder that may not be written to. */
    gboolean takes_along = model_is_installing(model) && !fail_is(model->failure, FAIL_DISK);
    /* The install may have ended while the player was choosing. */
    takes_along |= model_is_installed(model);
    model_run(model, job_new(takes_along ? JOB_MOVE : JOB_SET_DIR, dir));
}

void model_set_play_when_ready(Model *model, gboolean play)
{
    model->play_when_ready = play;
}

void model_language_changed(Model *model)
{
    const Message *shown = g_queue_peek_head(&model->messages);
    if (shown && !shown->warning)
        model_dismiss_message(model);
    model_fetch_texts_again(model);
    if (model->failure && model->halted->kind <= JOB_UPDATE && !model->work)
        model_resume(model);
}

void model_proxy_changed(Model *model)
{
    const Job *current = model_current(model);
    if (current && job_can_pause(current)) {
        model_pause(model, model_current(model));
        model_resume(model);
    } else if (!current && (model->offline || fail_is(model->failure, FAIL_NETWORK))) {
        model_check(model, FALSE);
    }
}
