/* Choosing a channel. Nothing is downloaded until the next update. */
#pragma once

#include "engine/launcher.h"

/* Asks the mirrors for the newest root, so that Status lists today's channels. */
MUST_CHECK gboolean launcher_refresh_channels(Launcher *launcher, Progress *progress,
                                              GError **error);
/* Asks the mirrors which of Status's public channels have the game for this system. */
GStrv launcher_find_public_channels(Launcher *launcher, Progress *progress, GError **error);
/* Chooses a public or joined channel for the next update, and drops any pin if that is a change. */
MUST_CHECK gboolean launcher_choose_channel(Launcher *launcher, const char *name,
                                            Progress *progress, GError **error);
/* Finds the private channel of an access code, remembers the code, and chooses the channel. */
MUST_CHECK gboolean launcher_join_channel(Launcher *launcher, const char *code, Progress *progress,
                                          GError **error);
/* Forgets a private channel's code. If that channel was chosen, the profile's takes its place. */
MUST_CHECK gboolean launcher_leave_channel(Launcher *launcher, const char *name, Progress *progress,
                                           GError **error);
