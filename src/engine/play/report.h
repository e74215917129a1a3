/* The report that a player or tester attaches to a bug. */
#pragma once

#include "engine/launcher.h"

/* Writes one redacted text file for a bug report. */
MUST_CHECK gboolean launcher_report(Launcher *launcher, const char *path, GError **error);
