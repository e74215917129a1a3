/* The player's choice of components. Status and Outcome list those that a release offers. */
#pragma once

#include "engine/component_state.h"
#include "engine/launcher.h"

/* The names of the installed components; never NULL. Uses no network. */
GStrv launcher_installed_components(Launcher *launcher);

/*
 * Chooses for the next update, and makes the game's folder if need be. Either list may be NULL. The
 * choice outlives updates and changes of channel, also those to a release without that component.
 */
MUST_CHECK gboolean launcher_choose_components(Launcher *launcher, const char *const *added,
                                               const char *const *removed, Progress *progress,
                                               GError **error);
