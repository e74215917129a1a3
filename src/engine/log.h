/* The launcher's log file. */
#pragma once

#include "engine/launcher.h"

/* From now on GLib's log also goes to this game's log file, which launcher_report includes. */
void launcher_start_log(Launcher *launcher);
/* Appends the text of the log file, and of the one before it. */
void launcher_append_log(Launcher *launcher, GString *report);
/* The text without what looks like a password, an access code or a token. */
char *log_redact(const char *text);
