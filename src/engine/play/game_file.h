/*
 * A user-only file that a started game reads while the launcher keeps it fresh. A game may outlive
 * its launcher, so a file that was left behind goes after a week.
 */
#pragma once

#include "engine/launcher.h"

/* A new path in that folder of the user's state, whose name has the prefix. Nothing is there. */
char *game_file_path(Launcher *launcher, const char *folder, const char *prefix);
/* FAIL_BUSY only while a reader on Windows shares the file with no writer. */
MUST_CHECK gboolean game_file_write(const char *path, const void *data, gsize size, GError **error);
void game_file_remove(const char *path);
/* Removes the folder's abandoned files, and any with `prefix`, which may be NULL. */
void game_files_sweep(Launcher *launcher, const char *folder, const char *prefix);
