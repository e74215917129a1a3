/* How a menu, the system's scheduler or the game starts this launcher, now and after a self-update.
 */
#pragma once

#include "engine/launcher.h"

/* The window's stub, if this is a bundle that runs with its own profile; else NULL. */
char *own_program_stub(Launcher *launcher);
/* That stub, or else the window's program with --profile. A build without the window lacks it. */
GStrv own_program_command(Launcher *launcher);
/* Whether desktop entries, systemd and XML can hold it: UTF-8 with no control character. */
gboolean own_program_is_plain_path(const char *path);
