/*
 * The game file that OUTRIDER_STATUS_FILE names, and the game's one request in return.
 *
 * It says what the install knows, and uses no network. So it follows whichever program checks or
 * downloads while the game runs.
 */
#pragma once

#include "engine/launcher.h"

typedef struct StatusFile StatusFile;

/* Writes it for the first time. NULL, with a line in the log, when that fails. */
StatusFile *status_file_new(Launcher *launcher);
/* Leaves the file, for a game that goes on running. */
void status_file_free(StatusFile *file);

/* These take NULL, for a game that has none. */
const char *status_file_path(const StatusFile *file);
/* To be called often. It answers a request at once, and looks at the install every few seconds. */
void status_file_tend(StatusFile *file);
/* Whether the game has lately asked to be updated and started again. */
gboolean status_file_asks_restart(const StatusFile *file);
void status_file_remove(const StatusFile *file);
