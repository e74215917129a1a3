/* How another program opens this launcher's window, also after the launcher has updated itself. */
#pragma once

#include "engine/launcher_private.h"

/* The program, and --profile where it needs that. NULL when there is no window beside this one. */
GStrv window_command(Launcher *launcher);
/* Leaves that in a locked install, for a game that was opened without its launcher. */
void window_command_note(Launcher *launcher, Install *install);
