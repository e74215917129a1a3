/*
 * The game files that OUTRIDER_TOKEN_FILE names, one for each started game. One that was left
 * behind also goes when its account signs out.
 */
#pragma once

#include "engine/launcher.h"

/* A new path, where nothing is yet. */
char *token_file_path(Launcher *launcher, const char *server, const char *user);
void token_file_remove_all(Launcher *launcher, const char *server, const char *user);
