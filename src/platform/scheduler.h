/*
 * A command that the system runs for this user, about once an hour and on mains power: a systemd
 * timer, or a task of Windows' Task Scheduler. Without systemd it runs at each login instead.
 *
 * It does not outlast its program. On Linux it removes itself when the program is gone; on Windows
 * it lapses SCHEDULER_LAPSE_DAYS after it was last added.
 */
#pragma once

#include "base/fail.h"

#define SCHEDULER_LAPSE_DAYS 60

/*
 * `name` has only letters, digits and "-_.". The first argument is the program's path, and none has
 * a control character. Replaces a command of the same name.
 */
MUST_CHECK gboolean scheduler_add(const char *name, const char *const *arguments, GError **error);
gboolean scheduler_has(const char *name);
/* One that is not there is no error. A run that is under way goes on. */
MUST_CHECK gboolean scheduler_remove(const char *name, GError **error);
