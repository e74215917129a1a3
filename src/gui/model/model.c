/* The model's state, and what the player can ask of it. */
#include "engine/play/update_watch.h"
#include "gui/model/model_private.h"

Model *model_new(const char *default_channel, gint64 now)
{
    Model *model = g_new0(Model, 1);
    model->default_channel = default_channel;
    model->now = now;
    model->check_seconds = update_watch_interval();
    model->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    model->heard = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    progress_estimate_start(&model->estimate, PHASE_DOWNLOAD);
    model_schedule(model, job_new(JOB_STATUS, NULL));
    model_schedule(model, job_new(JOB_CACHED_FEED, NULL));
    return model;
}

void message_free(Message *message)
{
    if (message)
        g_free(message->text);
    g_free(message);
}

void model_free(Model *model)
{
    if (!model)
        return;
    g_queue_clear_full(&model->messages, (GDestroyNotify)message_free);
    g_free(model->form.error);
    g_free(model->form.note);
    model_clear_halt(model);
    g_clear_error(&model->refusal);
    g_clear_pointer(&model->status, status_free);
    g_clear_pointer(&model->outcome, outcome_free);
    g_clear_pointer(&model->feed, feed_free);
    g_clear_pointer(&model->set_aside, g_ptr_array_unref);
    g_free(model->set_aside_error);
    g_free(model->to_delete);
    g_free(model->left_behind);
    g_strfreev(model->accounts);
    g_free(model->ended_user);
    job_free(model->queued);
    g_queue_clear(&model->fresh);
    g_ptr_array_unref(model->jobs);
    g_hash_table_unref(model->heard);
    g_free(model);
}

const Job *model_current(const Model *model)
{
    const Job *job = model->queued ? model->queued : model->work;
    return job && !job->quiet && !progress_is_cancelled(job->progress) ? job : NULL;
}

gboolean model_is_installed(const Model *model)
{
    return model->status && model->status->version && !model->dir_gone;
}

gboolean model_is_playable(const Model *model)
{
    return model_is_installed(model) && !model->status->unsupported && !model->refusal;
}

gboolean model_is_installing(const Model *model)
{
    const Job *job = model_current(model);
    if (!model->status || model->status->version || model->dir_gone)
        return FALSE;
    return (job && job_can_pause(job)) || model->pause || model->status->partial;
}

guint model_changed_files(const Model *model)
{
    return model_is_installed(model) ? g_strv_length(model->status->changed) : 0;
}

gboolean model_in_maintenance(const Model *model)
{
    const Status *status = model->status;
    return status && status->maintenance_start <= model->now &&
           model->now < status->maintenance_end;
}

const char *model_version_of(const Model *model, const Job *job)
{
    if (job->kind != JOB_UPDATE || job->drop_pin)
        return NULL;
    if (job->subject)
        return job->subject;
    return model->outcome ? model->outcome->version : NULL;
}

const char *model_user(const Model *model)
{
    return model->accounts ? model->accounts[0] : NULL;
}

State model_state(const Model *model)
{
    const Job *job = model_current(model);
    if (job && job_can_pause(job))
        return model->estimate.latest.retry_in >= 0 ? STATE_RECONNECTING : STATE_WORKING;
    if (job)
        return job->kind == JOB_STATUS || job->kind == JOB_CHECK ? STATE_CHECKING : STATE_BUSY;
    if (model->games > 0 || model->game_running)
        return STATE_RUNNING;
    if (model->halted)
        return model->failure ? STATE_FAILED : STATE_PAUSED;
    if (!model_is_installed(model))
        return STATE_NOT_INSTALLED;
    return model_in_maintenance(model) ? STATE_MAINTENANCE : STATE_READY;
}

void model_clear_halt(Model *model)
{
    g_clear_pointer(&model->halted, job_free);
    g_clear_error(&model->failure);
    g_clear_pointer(&model->pause, pause_free);
}

void model_halt(Model *model, const Job *job, GError *failure)
{
    Job *again = job_again(job);
    model_clear_halt(model);
    model->halted = again;
    model->failure = failure;
    model->pressed_early = FALSE;
    if (failure)
        model->play_when_ready = FALSE;
}

void model_stop_work(Model *model)
{
    if (model->form.job == model->queued)
        model->form.job = NULL;
    g_clear_pointer(&model->queued, job_free);
    Job *work = model->work;
    if (work && (job_can_pause(work) || work->kind == JOB_CHECK || work->kind == JOB_PREDOWNLOAD))
        progress_cancel(work->progress);
}

void model_pause(Model *model, const Job *job)
{
    Pause *pause = g_new0(Pause, 1);
    *pause = (Pause){
        .version = g_strdup(model_version_of(model, job)),
        .chosen = job->subject != NULL,
        .drop_pin = job->drop_pin,
        .repair = job->kind == JOB_REPAIR,
        .done = model->estimate.downloaded,
        .total = model->estimate.download_total,
    };
    model_halt(model, job, NULL);
    model->pause = pause;
    model->pause_saved = FALSE;
    model_stop_work(model);
}

void model_schedule(Model *model, Job *job)
{
    if (model->stopping && job->kind != JOB_SAVE_PAUSE) {
        job_free(job);
        return;
    }
    if (job_needs_folder(job) && model->work) {
        model_stop_work(model);
        model->queued = job;
        return;
    }
    if (job_needs_folder(job))
        model->work = job;
    job->began = model->now;
    g_ptr_array_add(model->jobs, job);
    g_queue_push_tail(&model->fresh, job);
}

static Phase longest_phase(const Model *model, const Job *job)
{
    if (job->kind == JOB_REPAIR)
        return PHASE_SCAN;
    gboolean local = model->outcome && model->outcome->route == ROUTE_LOCAL && !job->subject;
    return job->kind == JOB_UPDATE && !local ? PHASE_DOWNLOAD : PHASE_COPY;
}

void model_run(Model *model, Job *job)
{
    const Job *current = model_current(model);
    gboolean interlude = job->kind == JOB_MOVE || job->kind == JOB_DELETE_SET_ASIDE;
    job->then_resume = interlude && current && job_can_pause(current);
    if (job->then_resume)
        model_pause(model, current);
    if (job_needs_folder(job)) {
        if (!interlude || !model->pause)
            model_clear_halt(model);
        model->pressed_early = FALSE;
        progress_estimate_start(&model->estimate, longest_phase(model, job));
    }
    model_schedule(model, job);
}

void model_check(Model *model, gboolean quiet)
{
    Job *job = job_new(JOB_CHECK, NULL);
    job->quiet = quiet || model->pause;
    model_schedule(model, job);
}

void model_resume(Model *model)
{
    Job *job = g_steal_pointer(&model->halted);
    /* Retrying an unsupported release cannot help, so update to the newest. */
    if (fail_is(model->failure, FAIL_TOO_OLD) && model_is_installed(model)) {
        job_free(job);
        job = job_new(JOB_UPDATE, NULL);
        job->drop_pin = TRUE;
    }
    progress_estimate_start(&model->estimate, longest_phase(model, job));
    if (model->pause && job->kind == JOB_UPDATE)
        progress_estimate_place(&model->estimate, model->pause->done, model->pause->total);
    model_clear_halt(model);
    model_schedule(model, job);
}

gboolean model_give_up(Model *model, JobKind kind, const Job *limit)
{
    gboolean any = FALSE;
    for (guint i = 0; i < model->jobs->len && model->jobs->pdata[i] != limit; i++) {
        const Job *job = model->jobs->pdata[i];
        if (job->kind == kind) {
            progress_cancel(job->progress);
            any = TRUE;
        }
    }
    return any;
}

void model_stop(Model *model)
{
    model->stopping = TRUE;
    model_stop_work(model);
    for (guint i = 0; i < model->jobs->len; i++) {
        const Job *job = g_ptr_array_index(model->jobs, i);
        progress_cancel(job->progress);
    }
}

Job *model_take_job(Model *model)
{
    return g_queue_pop_head(&model->fresh);
}
