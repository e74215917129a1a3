/* The standard streams, in UTF-8 on every system, and the signals that come with a terminal. */
#pragma once

#include "base/progress.h"

typedef enum {
    CONSOLE_INPUT,
    CONSOLE_OUTPUT,
    CONSOLE_ERRORS,
} ConsoleStream;

/*
 * Every program's first call. Gives the arguments in UTF-8, and makes a closed pipe or a file past
 * the size limit a failed write instead of a signal. On Windows, a program with no console of its
 * own joins the one it was started from, and stdio writes "\n" as it is.
 */
GStrv console_start(int argc, char **argv);

/* TRUE for output only where "\r" and ANSI sequences work. */
gboolean console_is_terminal(ConsoleStream stream);
/* Columns; 80 when that is unknown. */
guint console_width(ConsoleStream stream);

/* Unbuffered. FALSE when the stream is closed or full. */
gboolean console_write(ConsoleStream stream, const char *text);

/*
 * One line of standard input without its line end; NULL at the end of the input, or on a cancel.
 * On a terminal, `prompt` (may be NULL) first goes to standard error, and `hidden` turns echo off.
 */
char *console_read_line(const char *prompt, gboolean hidden, Progress *progress);

/*
 * From now on Ctrl-C, SIGTERM and a closed terminal cancel `progress`; a second Ctrl-C ends the
 * process with 130. NULL undoes this, and must be passed before the Progress is freed.
 */
void console_cancel_on_interrupt(Progress *progress);
