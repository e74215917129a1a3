/*
 * The desktop shell: the taskbar's progress, notifications, and keeping the computer awake.
 *
 * Call these on the thread that has the window. None of them waits, and what the desktop lacks is
 * left out without an error. The system undoes the progress and the wakefulness after a kill.
 */
#pragma once

#include <glib.h>

typedef enum {
    TASKBAR_NONE,
    TASKBAR_RUNNING,
    TASKBAR_PAUSED,
    TASKBAR_FAILED,
} TaskbarState;

typedef struct {
    const char *entry; /* the desktop entry's name, without ".desktop" */
    const char *name;
    const char *icon; /* a path, or NULL */
    /* Called from the main loop at a click on a notification. May be NULL. */
    void (*on_click)(gpointer user);
    gpointer user;
} ShellOptions;

typedef struct Shell Shell;

Shell *shell_new(const ShellOptions *options);
/* Ends the progress and the wakefulness, and waits a moment for what is still to be sent. */
void shell_free(Shell *shell);

void shell_show_progress(Shell *shell, TaskbarState state, guint percent);
/* Holds off the sleep that idleness brings; the screen may still go dark. NULL ends that. */
void shell_keep_awake(Shell *shell, const char *reason);
/* Plain text under the name, in place of the last notification. NULL only withdraws that. */
void shell_notify(Shell *shell, const char *text);
/* How long a Shell has to live on for its notification to be seen. */
guint shell_notification_milliseconds(void);
