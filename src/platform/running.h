/* Finds and ends a program that runs from a folder, whoever started it. */
#pragma once

#include <glib.h>

#define PROCESS_STOP_WAIT_MS 5000 /* a process that is stuck in a driver may never end */

/*
 * The name of a running program that lies at or under `path` (a folder or one executable), or
 * NULL. On Linux, scripts and programs under Wine count; a program that merely has a file open
 * there, or works in that folder, does not. Nor do Outrider's own programs, which may live in the
 * game's folder. Whatever started this process (a stub, a script, or the game itself) counts only
 * when `path` is its very executable.
 */
char *process_find_running(const char *path);

typedef struct {
    guint id;
    char *path; /* with its links resolved */
} RunningProgram;

/* The same, but every one of them, as RunningProgram. */
GArray *process_list_running(const char *path);
/*
 * Ends the processes with these guint ids, as far as this user may, and waits for that. On Linux
 * they are first asked and given `grace_ms`, and a shell script takes along what it is running.
 */
void process_stop(const GArray *ids, gint64 grace_ms);
