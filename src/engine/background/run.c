#include "engine/background/run.h"

#include "base/home.h"
#include "engine/activity.h"
#include "engine/background/schedule.h"
#include "engine/background/turn.h"
#include "engine/desktop.h"
#include "engine/launcher_private.h"
#include "engine/own_program.h"
#include "engine/pause.h"
#include "engine/selfupdate/slots.h"
#include "engine/status.h"
#include "engine/update/update.h"
#include "platform/environment.h"
#include "platform/fs.h"
#include "platform/metered.h"
#include "platform/process.h"
#include "platform/shell.h"

#define HANDED_OVER "OUTRIDER_HANDED_OVER"
#define STEP_MS 100
#define STEPS_BETWEEN_LOOKS 30

/* The stub ends a version that has never shown a window after a minute, if there is an older one.
 */
static gboolean is_on_trial(Launcher *launcher)
{
    g_autofree char *stub = own_program_stub(launcher);
    g_autoptr(Slots) slots = stub && !g_getenv(HANDED_OVER) ? slots_find() : NULL;
    g_autofree char *mark =
        slots && slots->own > 1 ? slots_path(slots, slots->own, HOME_STARTED) : NULL;
    return mark && fs_type(mark) == FS_ABSENT;
}

/* Leaves the run to a process that the stub does not watch. Only a window may end the trial. */
static gboolean hand_over(Launcher *launcher, GError **error)
{
    g_autofree char *program = system_executable();
    g_autofree char *dir = launcher_dir(launcher);
    g_auto(GStrv) environment = g_environ_setenv(environment_of_user(), HANDED_OVER, "1", TRUE);
    const ProcessOptions options = {
        .arguments = (const char *[]){program, "--background", "--dir", dir, NULL},
        .environment = (const char *const *)environment,
        .output = PROCESS_OUTPUT_DISCARD,
    };
    g_autoptr(Process) process = process_start(&options, error);
    return process != NULL;
}

/* What may change during a download. Gives words for the log, or NULL. */
static const char *find_passing_obstacle(Launcher *launcher)
{
    if (launcher_game_running(launcher))
        return "the game is running";
    return connection_is_metered() ? "the connection is metered" : NULL;
}

static const char *find_obstacle(Launcher *launcher)
{
    if (!launcher_setting_is_on(launcher, SETTING_BACKGROUND_UPDATES))
        return "the setting is off";
    if (window_is_open(launcher))
        return "the window is open";
    if (launcher_setting_is_on(launcher, SETTING_METERED))
        return "the player saves traffic";
    g_autoptr(Status) status = launcher_status(launcher, NULL, NULL);
    if (!status || (!status->version && !status->partial))
        return "the game is not installed";
    if (status->pin)
        return "a version is pinned";
    g_autoptr(Pause) pause = launcher_pause(launcher);
    return pause ? "the download is paused" : find_passing_obstacle(launcher);
}

typedef struct {
    Launcher *launcher;
    Progress *progress;
} BackgroundWatch;

static gpointer watch_for_obstacles(gpointer data)
{
    const BackgroundWatch *watch = data;
    g_autofree char *state = launcher_user_path(watch->launcher, USER_FOLDER_STATE, NULL);
    for (guint step = 1; progress_sleep(watch->progress, STEP_MS, NULL); step++) {
        const char *obstacle = turn_is_over(state) ? "the player needs the game" : NULL;
        if (!obstacle && step % STEPS_BETWEEN_LOOKS == 0)
            obstacle = find_passing_obstacle(watch->launcher);
        if (obstacle) {
            g_info("background: stopping, as %s", obstacle);
            progress_cancel(watch->progress);
        }
    }
    return NULL;
}

static gboolean update(Launcher *launcher, Progress *progress, GError **error)
{
    /* Nobody waits for it, so the fewest bytes are best. */
    const UpdateOptions options = {.keep_pin = TRUE, .predownload = TRUE, .smallest = TRUE};
    g_autoptr(GError) cause = NULL;
    g_autoptr(Outcome) outcome = launcher_update(launcher, &options, progress, &cause);
    g_info("background: %s", outcome ? "the game is up to date" : cause->message);
    if (!outcome)
        return fail_is(cause, FAIL_CANCELLED) || fail_is(cause, FAIL_BUSY) ||
               fail_with(error, &cause);
    if (!outcome->committed || g_strcmp0(outcome->from, outcome->version) == 0)
        return TRUE;
    g_autoptr(Activity) activity = activity_new(launcher, NULL, NULL);
    activity_notify_ready(activity, outcome->version);
    if (!progress_sleep(progress, shell_notification_milliseconds(), NULL))
        g_info("background: the notification was cut short");
    return TRUE;
}

gboolean background_run(Launcher *launcher, GError **error)
{
    if (is_on_trial(launcher))
        return hand_over(launcher, error);
    launcher_go_to_background(launcher);
    g_autofree char *state = launcher_user_path(launcher, USER_FOLDER_STATE, NULL);
    g_autoptr(Lock) turn = turn_take(state);
    if (turn)
        schedule_refresh(launcher, NULL);
    const char *obstacle = turn ? find_obstacle(launcher) : "another run is under way";
    if (obstacle) {
        g_info("background: not now, as %s", obstacle);
        return TRUE;
    }
    g_autoptr(Progress) progress = progress_new();
    BackgroundWatch watch = {launcher, progress};
    GThread *watcher = g_thread_new("watcher", watch_for_obstacles, &watch);
    gboolean done = update(launcher, progress, error);
    progress_cancel(progress);
    g_thread_join(watcher);
    return done;
}
