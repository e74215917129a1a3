/* Where a game that was made with Unity writes its own log. */
#pragma once

#include "format/manifest.h"
#include "platform/process.h"

/*
 * The file that -logFile names in the command, or else Player.log under the company's and the
 * product's names. NULL when the build in `dir` is not Unity's, or logs to its output.
 */
char *unity_log_path(const char *dir, const Manifest *manifest, const ProcessOptions *command);
