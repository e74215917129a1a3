#include "gui/model/model_clock.h"

#include "base/when.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

#define URGENT_CHECK_SECONDS 30 /* while offline, or while a release or the servers are awaited */
#define WATCH_SECONDS 3         /* for a game that another program started */

void model_poll(Model *model, gint64 clock)
{
    if (!model->work || model->work != model_current(model))
        return;
    ProgressSnapshot snapshot = progress_read(model->work->progress);
    if (snapshot.phase != PHASE_IDLE || snapshot.retry_in >= 0)
        progress_estimate_update(&model->estimate, &snapshot, clock);
    model_hear_notices(model, model->work);
}

static gint64 earlier(gint64 one, gint64 other)
{
    return one == 0 || (other != 0 && other < one) ? other : one;
}

/* A failure that needs the player waits for the player. */
static gint64 next_check(const Model *model)
{
    gboolean unreachable = fail_is(model->failure, FAIL_NETWORK);
    if (model->work || (model->failure && !unreachable))
        return 0;
    /* A check would begin to download what the player is being asked about. */
    if (model->dialog == DIALOG_LANGUAGE_COMPONENTS)
        return 0;
    gint64 soon = model->checked_at + MIN(URGENT_CHECK_SECONDS, model->check_seconds);
    if (model->offline || unreachable || model_in_maintenance(model))
        return soon;
    gint64 due = model->checked_at + model->check_seconds;
    if (model->news.due > model->checked_at)
        due = MIN(due, model->news.due);
    /* The server's clock decides, so the start may seem to have passed before it has. */
    if (model->outcome && model->outcome->next_version) {
        gint64 start = model->outcome->next_start;
        due = MIN(due, start > model->checked_at ? start : soon);
        /* A locked release starts whenever its key comes, which may be early. */
        if (model->outcome->next_locked)
            due = MIN(due, soon);
    }
    return due;
}

static gint64 next_watch(const Model *model)
{
    if (model->work)
        return 0;
    return model->game_running && model->games == 0 ? model->watched_at + WATCH_SECONDS : 0;
}

gint64 model_next_wake(const Model *model)
{
    if (model->stopping)
        return 0;
    gint64 wake = earlier(next_check(model), next_watch(model));
    const Status *status = model->status;
    if (status && status->maintenance_end > model->now) {
        gboolean begun = status->maintenance_start <= model->now;
        wake = earlier(wake, begun ? status->maintenance_end : status->maintenance_start);
    }
    if (status && status->notice_end > model->now)
        wake = earlier(wake, status->notice_end);
    /* "Tomorrow" becomes "today". */
    if ((status && status->maintenance_end > model->now) ||
        (model->outcome && model->outcome->next_version))
        wake = earlier(wake, when_midnight(model->now));
    return wake;
}

void model_wake(Model *model)
{
    gint64 check = next_check(model);
    gint64 watch = next_watch(model);
    if (check && check <= model->now) {
        model_check(model, TRUE);
    } else if (watch && watch <= model->now) {
        Job *job = job_new(JOB_STATUS, NULL);
        job->quiet = TRUE;
        model_schedule(model, job);
    }
}
