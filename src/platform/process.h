/*
 * Starting another program, and waiting for it.
 *
 *   process_start -> process_wait... -> process_free
 *
 * A child outlives this process, and inherits no lock or open file but the three standard streams.
 */
#pragma once

#include "base/fail.h"

typedef enum {
    PROCESS_OUTPUT_OURS,
    PROCESS_OUTPUT_TO_STDERR, /* its standard output goes to our standard error */
    PROCESS_OUTPUT_DISCARD,   /* both streams; its input is empty too */
} ProcessOutput;

typedef struct {
    const char *const *arguments;   /* the first is the program's path; no shell, no PATH search */
    const char *const *environment; /* "NAME=value"; NULL for ours */
    const char *folder;             /* its working folder; NULL for ours */
    ProcessOutput output;
    const char *output_file; /* when set, its standard output replaces this file instead */
    /* When set, both streams are appended to this file, but for a console program on Windows. */
    const char *log_file;
    /* On Windows, where a leftover would hold its files: it ends with us, or at process_free. */
    gboolean ends_with_us;
} ProcessOptions;

typedef struct Process Process;

/* FAIL_MISSING: no such program. FAIL_DISK: no permission. FAIL_OTHER: not one for this system. */
Process *process_start(const ProcessOptions *options, GError **error);
/*
 * The same as administrator, after the system has asked the user: through User Account Control, or
 * pkexec. The system chooses its environment, and on Windows its streams. A refusal is FAIL_DISK,
 * from here on Windows, and on Linux from the check of its exit code.
 */
Process *process_start_elevated(const ProcessOptions *options, GError **error);
MUST_CHECK gboolean process_check_elevated_exit(int exit_code, GError **error);
/*
 * TRUE as soon as it has ended, with its exit code, or 128 plus the signal that ended it; FALSE
 * when `milliseconds` pass first. Negative waits for ever.
 */
gboolean process_wait(Process *process, gint64 milliseconds, int *exit_code);
/* The system's number for it, which stays its own until process_wait has seen it end. */
guint process_id(const Process *process);
/* Ends it at once, and waits for that. */
void process_kill(Process *process);
/* Leaves it running. */
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* The path of a program that is on PATH or is named by its path, or NULL. */
char *process_find_program(const char *name);
