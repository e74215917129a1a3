/*
 * `outrider --background`: one update with no window, as the system's scheduler starts it.
 *
 * It does nothing unless the setting is on and the game is installed or begun, nor beside an open
 * window, a running game, a pause, a pin or a metered connection. It stops when one of those comes.
 */
#pragma once

#include "engine/launcher.h"

/* Standing aside is no error. The log says what it did. */
MUST_CHECK gboolean background_run(Launcher *launcher, GError **error);
