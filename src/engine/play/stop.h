/* Ending a game that hangs, whoever started it. */
#pragma once

#include "engine/launcher.h"

/*
 * Ends `children`, which holds the guint ids that game_abandon gave, and every program of the
 * release that runs from the game's folder. A prerequisite's installer, or another program that
 * lies there, is never touched. FAIL_BUSY, naming the program, when something still runs
 * afterwards.
 */
MUST_CHECK gboolean launcher_stop_game(Launcher *launcher, const GArray *children, GError **error);
