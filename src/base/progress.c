#include "base/progress.h"

#define SAMPLE_MICROSECONDS (G_USEC_PER_SEC / 4)
#define SMOOTHING_SECONDS 5.0 /* long enough that the time left does not jump about */
#define TELLING_AMOUNT 100000 /* the speed of less than this says nothing about a large job */
#define NAP_MICROSECONDS 50000

struct Progress {
    gint cancelled;
    GMutex mutex; /* guards all that follows */
    ProgressSnapshot now;
    Phase shown_as;
    gint64 began_at, sampled_at, retry_at;
    guint64 sampled_done, least_done;
    guint64 before, after; /* the frame of a download */
    GQueue notices;
};

static const struct {
    const char *name, *title;
} phases[] = {
    [PHASE_IDLE] = {"idle", N_("Waiting")},
    [PHASE_CHECK] = {"check", N_("Checking for updates")},
    [PHASE_SCAN] = {"scan", N_("Checking files")},
    [PHASE_DOWNLOAD] = {"download", N_("Downloading")},
    [PHASE_COPY] = {"copy", N_("Copying files")},
    [PHASE_COMMIT] = {"commit", N_("Installing")},
    [PHASE_PACK] = {"pack", N_("Packing")},
    [PHASE_REBUILD] = {"rebuild", N_("Unpacking a release")},
    [PHASE_DIFF] = {"diff", N_("Making patches")},
    [PHASE_TEST] = {"test", N_("Testing patches")},
    [PHASE_UPLOAD] = {"upload", N_("Uploading")},
};

const char *phase_name(Phase phase)
{
    return phases[phase].name;
}

const char *phase_title(Phase phase)
{
    return _(phases[phase].title);
}

Progress *progress_new(void)
{
    Progress *progress = g_new0(Progress, 1);
    g_mutex_init(&progress->mutex);
    return progress;
}

void progress_free(Progress *progress)
{
    if (!progress)
        return;
    g_queue_clear_full(&progress->notices, (GDestroyNotify)notice_free);
    g_mutex_clear(&progress->mutex);
    g_free(progress);
}

void progress_begin(Progress *progress, Phase phase, guint64 total)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->now.phase = progress->shown_as == PHASE_IDLE ? phase : progress->shown_as;
    progress->now.total = total;
    progress->now.done = progress->sampled_done = progress->least_done = 0;
    progress->now.speed = 0;
    progress->began_at = progress->sampled_at = g_get_monotonic_time();
    g_mutex_unlock(&progress->mutex);
}

void progress_show_as(Progress *progress, Phase phase)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->shown_as = phase;
    g_mutex_unlock(&progress->mutex);
}

void progress_set_total(Progress *progress, guint64 total)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->now.total = total;
    g_mutex_unlock(&progress->mutex);
}

static void count(Progress *progress, guint64 *counter, guint64 amount)
{
    g_mutex_lock(&progress->mutex);
    *counter += amount;
    g_mutex_unlock(&progress->mutex);
}

void progress_add(Progress *progress, guint64 done)
{
    if (progress)
        count(progress, &progress->now.done, done);
}

void progress_add_earlier(Progress *progress, guint64 done)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->now.done += done;
    progress->sampled_done += done;
    g_mutex_unlock(&progress->mutex);
}

void progress_set_least(Progress *progress, guint64 done)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->least_done = done;
    g_mutex_unlock(&progress->mutex);
}

void progress_frame_download(Progress *progress, guint64 before, guint64 after)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    if (progress->now.phase == PHASE_DOWNLOAD && before + after)
        progress->now.total = progress->now.done = progress->sampled_done = progress->least_done =
            0;
    progress->before = before;
    progress->after = after;
    g_mutex_unlock(&progress->mutex);
}

void progress_count_download(Progress *progress, guint64 bytes)
{
    if (progress)
        count(progress, &progress->now.downloaded, bytes);
}

void progress_count_request(Progress *progress)
{
    if (progress)
        count(progress, &progress->now.requests, 1);
}

void progress_set_retry(Progress *progress, gint64 when)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->mutex);
    progress->retry_at = when;
    g_mutex_unlock(&progress->mutex);
}

/* The plain average while the phase is young, and a moving one after that. */
static void sample_speed(Progress *progress, gint64 now)
{
    if (now - progress->sampled_at < SAMPLE_MICROSECONDS)
        return;
    double seconds = (double)(now - progress->sampled_at) / G_USEC_PER_SEC;
    double age = (double)(now - progress->began_at) / G_USEC_PER_SEC;
    double latest = (double)(progress->now.done - progress->sampled_done) / seconds;
    double weight = MIN(1.0, seconds / MIN(age, SMOOTHING_SECONDS));
    progress->now.speed += (latest - progress->now.speed) * weight;
    progress->sampled_at = now;
    progress->sampled_done = progress->now.done;
}

ProgressSnapshot progress_read(Progress *progress)
{
    g_mutex_lock(&progress->mutex);
    gint64 now = g_get_monotonic_time();
    sample_speed(progress, now);
    ProgressSnapshot snapshot = progress->now;
    snapshot.done = MAX(snapshot.done, progress->least_done);
    if (snapshot.phase == PHASE_DOWNLOAD) {
        snapshot.done += progress->before;
        snapshot.total += progress->before + progress->after;
    }
    gint64 retry_at = progress->retry_at;
    g_mutex_unlock(&progress->mutex);

    if (snapshot.total)
        snapshot.done = MIN(snapshot.done, snapshot.total);
    snapshot.seconds_left = -1;
    if (snapshot.total && snapshot.speed >= 1 &&
        snapshot.done >= MIN(snapshot.total / 100, TELLING_AMOUNT))
        snapshot.seconds_left = (gint64)((double)(snapshot.total - snapshot.done) / snapshot.speed);
    snapshot.retry_in = -1;
    if (retry_at)
        snapshot.retry_in = (MAX(retry_at - now, 0) + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC;
    return snapshot;
}

void progress_notice(Progress *progress, const char *code, const char *format, ...)
{
    if (!progress)
        return;
    Notice *notice = g_new0(Notice, 1);
    notice->code = code;
    va_list arguments;
    va_start(arguments, format);
    notice->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_info("%s: %s", code, notice->message);

    g_mutex_lock(&progress->mutex);
    g_queue_push_tail(&progress->notices, notice);
    g_mutex_unlock(&progress->mutex);
}

Notice *progress_pop_notice(Progress *progress)
{
    if (!progress)
        return NULL;
    g_mutex_lock(&progress->mutex);
    Notice *notice = g_queue_pop_head(&progress->notices);
    g_mutex_unlock(&progress->mutex);
    return notice;
}

void notice_free(Notice *notice)
{
    if (notice)
        g_free(notice->message);
    g_free(notice);
}

void progress_cancel(Progress *progress)
{
    if (progress)
        g_atomic_int_set(&progress->cancelled, TRUE);
}

gboolean progress_is_cancelled(Progress *progress)
{
    return progress && g_atomic_int_get(&progress->cancelled);
}

gboolean progress_check(Progress *progress, GError **error)
{
    if (progress_is_cancelled(progress))
        return fail(error, FAIL_CANCELLED, _("Cancelled."));
    return TRUE;
}

gboolean progress_sleep(Progress *progress, gint64 milliseconds, GError **error)
{
    gint64 end = g_get_monotonic_time() + milliseconds * 1000;
    while (progress_check(progress, error)) {
        gint64 left = end - g_get_monotonic_time();
        if (left <= 0)
            return TRUE;
        g_usleep((gulong)MIN(left, NAP_MICROSECONDS));
    }
    return FALSE;
}
