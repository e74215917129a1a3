/* What the game is started with: its command line and its environment. */
#pragma once

#include "account/token.h"
#include "engine/launcher_private.h"

typedef struct {
    const char *dir;
    const Manifest *manifest;
    const LaunchEntry *option; /* NULL for the usual start */
    const Installed *release;
    const ChannelSettings *settings;
    const char *const *arguments; /* the caller's, or NULL */
    const AccessToken *token;     /* or NULL */
    const char *token_file;       /* or NULL */
    const char *status_file;      /* or NULL */
} LaunchCommand;

/* FAIL_USAGE when the user's wrapper is not to be found. */
GStrv launch_command_arguments(Launcher *launcher, const LaunchCommand *launch, GError **error);
GStrv launch_command_environment(Launcher *launcher, const LaunchCommand *launch);
