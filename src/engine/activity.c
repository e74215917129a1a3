#include "engine/activity.h"

#include "engine/menu_entry.h"
#include "platform/shell.h"

struct Activity {
    Shell *shell;
    ActivityState state;
    guint percent;
    gboolean awake, notified;
};

Activity *activity_new(Launcher *launcher, void (*on_click)(gpointer user), gpointer user)
{
    const Profile *profile = launcher_profile(launcher);
    g_autofree char *entry = menu_entry_name(launcher);
    const char *name = texts_get(profile->name, launcher_language(launcher));
    Activity *activity = g_new0(Activity, 1);
    activity->shell = shell_new(&(ShellOptions){entry, name, profile->icon, on_click, user});
    return activity;
}

void activity_free(Activity *activity)
{
    if (activity)
        shell_free(activity->shell);
    g_free(activity);
}

void activity_show(Activity *activity, ActivityState state, double fraction)
{
    static const TaskbarState states[] = {
        [ACTIVITY_IDLE] = TASKBAR_NONE,
        [ACTIVITY_RUNNING] = TASKBAR_RUNNING,
        [ACTIVITY_PAUSED] = TASKBAR_PAUSED,
        [ACTIVITY_FAILED] = TASKBAR_FAILED,
    };
    guint percent = state == ACTIVITY_IDLE ? 0 : (guint)(CLAMP(fraction, 0, 1) * 100);
    if (state != activity->state || percent != activity->percent)
        shell_show_progress(activity->shell, states[state], percent);
    activity->state = state;
    activity->percent = percent;
}

void activity_keep_awake(Activity *activity, gboolean awake)
{
    if (awake != activity->awake)
        shell_keep_awake(activity->shell, awake ? _("Downloading the game") : NULL);
    activity->awake = awake;
}

void activity_notify(Activity *activity, const char *text)
{
    if (text || activity->notified)
        shell_notify(activity->shell, text);
    activity->notified = text != NULL;
}

void activity_notify_ready(Activity *activity, const char *version)
{
    g_autofree char *text = g_strdup_printf(_("Version %s is ready to play."), version);
    activity_notify(activity, text);
}
