/* How a menu or the system's scheduler starts this launcher, now and after a self-update. */
#pragma once

#include "engine/launcher.h"

/* The window's stub, if this is a bundle that runs with its own profile; else NULL. */
char *own_program_stub(Launcher *launcher);
/* The window's program beside this one, which a build without the window lacks. */
char *own_program_window(void);
/* Whether desktop entries, systemd and XML can hold it: UTF-8 with no control character. */
gboolean own_program_is_plain_path(const char *path);
