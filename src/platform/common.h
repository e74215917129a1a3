/* Small pieces that both systems' code uses. Private. */
#pragma once

#include "platform/system.h"

/*
 * Runs `work` on a thread, and walks away (FALSE) if it takes longer than `milliseconds`. `shared`
 * is a g_atomic_rc_box that `clear` empties; the thread holds a reference of its own.
 */
gboolean run_abandonable(void (*work)(gpointer shared), gpointer shared, GDestroyNotify clear,
                         guint milliseconds);

/* XDG_CONFIG_HOME or its like, and the folder that it names or NULL. */
const char *user_folder_variable(UserFolder kind);
const char *user_folder_chosen(UserFolder kind);

#define CONSOLE_USUAL_WIDTH 80
#define CONSOLE_LONGEST_LINE 65536
#define CONSOLE_EXIT_INTERRUPTED 130

/* Drops the "\r" and byte order mark that PowerShell puts round a piped line; frees the string. */
char *line_finish(GString *line);
/* Sorts names by bytes, and frees the array. */
GStrv names_finish(GPtrArray *names);
/* `path` itself if it exists, else the nearest folder above it that does. */
char *path_nearest_existing(const char *path);
/* Whether `program` is this executable, or another of Outrider's beside it. */
gboolean path_is_outrider(const char *program, const char *own_executable);
/* Only web addresses and folders are handed to the desktop, which would run a program. */
gboolean is_showable(const char *address_or_folder);
gboolean fail_to_show(GError **error, const char *address_or_folder);
