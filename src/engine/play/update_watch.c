#include "engine/play/update_watch.h"

#include "engine/launcher_private.h"
#include "engine/update/update.h"

#define USUAL_SECONDS 600
#define MAX_SECONDS 86400

struct UpdateWatch {
    Launcher *launcher;
    Progress *progress;
    GThread *thread;
    GMutex mutex;
    GCond stopped;
};

guint update_watch_interval(void)
{
    const char *own = g_getenv("OUTRIDER_CHECK_SECONDS");
    guint64 seconds = 0;
    return own && g_ascii_string_to_unsigned(own, 10, 1, MAX_SECONDS, &seconds, NULL)
               ? (guint)seconds
               : USUAL_SECONDS;
}

/* FALSE when it is stopped. progress_sleep would wake twenty times a second, all game long. */
static gboolean wait_for_turn(UpdateWatch *watch)
{
    gint64 turn = g_get_monotonic_time() + update_watch_interval() * G_TIME_SPAN_SECOND;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->mutex);
    while (!progress_is_cancelled(watch->progress))
        if (!g_cond_wait_until(&watch->stopped, &watch->mutex, turn))
            return TRUE;
    return FALSE;
}

static gpointer run(gpointer data)
{
    UpdateWatch *watch = data;
    while (wait_for_turn(watch)) {
        const UpdateOptions options = {
            .keep_pin = TRUE,
            .dry_run = launcher_setting_is_on(watch->launcher, SETTING_METERED),
            .download_only = TRUE,
            .predownload = TRUE,
        };
        g_autoptr(GError) cause = NULL;
        g_autoptr(Outcome) outcome =
            launcher_update(watch->launcher, &options, watch->progress, &cause);
        if (!outcome && !fail_is(cause, FAIL_CANCELLED))
            g_info("the check beside the game failed: %s", cause->message);
    }
    return NULL;
}

UpdateWatch *update_watch_start(Launcher *launcher)
{
    UpdateWatch *watch = g_new0(UpdateWatch, 1);
    watch->launcher = launcher_ref(launcher);
    watch->progress = progress_new();
    g_mutex_init(&watch->mutex);
    g_cond_init(&watch->stopped);
    watch->thread = g_thread_new("update watch", run, watch);
    return watch;
}

void update_watch_stop(UpdateWatch *watch)
{
    if (!watch)
        return;
    g_mutex_lock(&watch->mutex);
    progress_cancel(watch->progress);
    g_cond_signal(&watch->stopped);
    g_mutex_unlock(&watch->mutex);
    g_thread_join(watch->thread);
    g_cond_clear(&watch->stopped);
    g_mutex_clear(&watch->mutex);
    progress_free(watch->progress);
    launcher_unref(watch->launcher);
    g_free(watch);
}
