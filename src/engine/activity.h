/*
 * What the launcher shows of its work outside its window: progress on the taskbar, a notification,
 * and a computer that stays awake. For one thread. Nothing waits, and only changes are passed on.
 */
#pragma once

#include "engine/launcher.h"

typedef enum {
    ACTIVITY_IDLE,
    ACTIVITY_RUNNING,
    ACTIVITY_PAUSED,
    ACTIVITY_FAILED,
} ActivityState;

typedef struct Activity Activity;

/* `on_click`, which may be NULL, is called from the main loop at a click on a notification. */
Activity *activity_new(Launcher *launcher, void (*on_click)(gpointer user), gpointer user);
void activity_free(Activity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Activity, activity_free)

void activity_show(Activity *activity, ActivityState state, double fraction);
void activity_keep_awake(Activity *activity, gboolean awake);
/* In place of the last notification. NULL only withdraws that. */
void activity_notify(Activity *activity, const char *text);
void activity_notify_ready(Activity *activity, const char *version);
