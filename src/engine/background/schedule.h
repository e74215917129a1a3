/*
 * Keeps the system's scheduler in step with SETTING_BACKGROUND_UPDATES. A game has one schedule,
 * for one folder: the one in use when the setting was switched on. A second install leaves it be.
 */
#pragma once

#include "engine/launcher.h"

/*
 * launcher_save_setting, and for that one setting also adds or removes the schedule. When it cannot
 * be added, the setting is off again.
 */
MUST_CHECK gboolean schedule_save_setting(Launcher *launcher, Setting setting, const char *text,
                                          GError **error);
/*
 * Catches up with a launcher that has moved, a settings file that was edited, and a schedule that
 * would lapse. `old_dir`, which may be NULL, is where the game has just been. Failures are logged.
 */
void schedule_refresh(Launcher *launcher, const char *old_dir);
/* After an uninstall: switches the setting off, unless the schedule is another folder's. */
void schedule_end_with_game(Launcher *launcher, Progress *progress);
/* The folder that is updated in the background, or NULL for none. */
char *schedule_dir(Launcher *launcher);
