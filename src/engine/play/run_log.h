/*
 * What one run of the game leaves for a report: its last output, its exit code, where Unity's log
 * is, and the fingerprints of the tokens that it was given.
 *
 *   run_log_new -> run_log_note_token... -> run_log_trim... -> run_log_end -> run_log_free
 *
 * The game writes to a user-only file by itself, so it needs no launcher to stay. Nothing here
 * keeps a game from starting: without room for the files, run_log_new gives NULL, which every
 * function takes.
 */
#pragma once

#include "engine/play/launch_command.h"
#include "platform/process.h"

typedef struct RunLog RunLog;

/* Notes the token of `launch`, and forgets the oldest runs. */
RunLog *run_log_new(Launcher *launcher, const LaunchCommand *launch, const ProcessOptions *command);
/* The file for the game's output. */
const char *run_log_output(const RunLog *log);
/* Before the game can see the token. */
void run_log_note_token(RunLog *log, const char *token);
/* Drops all but the end of an output that has grown large. */
void run_log_trim(RunLog *log);
void run_log_end(RunLog *log, int exit_code, gboolean stopped);
void run_log_free(RunLog *log);

/* The last runs and the end of Unity's log, without the tokens. May be empty. */
char *run_logs_describe(Launcher *launcher);
