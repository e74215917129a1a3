/* The note from which a game that was opened without its launcher learns how to start that. */
#pragma once

#include "engine/launcher_private.h"

/* Does nothing without the folder's lock, or without a window's program. A failure is only logged.
 */
void launcher_note_save(Launcher *launcher, Install *install);
