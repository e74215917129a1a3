/*
 * Which of a release's launch options starts the game: the one that is asked for, or else the one
 * that the `launch-option` setting remembers. A NULL option is the game's usual start.
 */
#pragma once

#include "engine/launcher.h"
#include "format/launch_table.h"

/* NULL also when the table lacks the remembered one. */
const LaunchEntry *launch_option_remembered(Launcher *launcher, const LaunchTable *table);

/* Takes NULL and LAUNCH_DEFAULT too. FAIL_USAGE, listing the names, for one that the table lacks.
 */
MUST_CHECK gboolean launch_option_check(const LaunchTable *table, const char *name, GError **error);

/*
 * Remembers `name`, or with NULL takes the remembered one. When the release no longer has that, it
 * is forgotten with a notice.
 */
MUST_CHECK gboolean launch_option_choose(Launcher *launcher, const LaunchTable *table,
                                         const char *name, const LaunchEntry **option,
                                         Progress *progress, GError **error);
