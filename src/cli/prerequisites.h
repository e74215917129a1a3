/* What `play` and `status` do about prerequisites. The command of that name is in commands.h. */
#pragma once

#include "engine/status.h"
#include "term/call.h"

/* Puts them into the result, and says their table if there are any. Takes NULL. */
void cli_show_prerequisites(Call *call, Launcher *launcher, const GPtrArray *prerequisites);

/*
 * Installs those that are due, with the consent of --install-prerequisites or of an answer on the
 * terminal. Whatever is left undone is a notice. Fails only when the player does not want to go on.
 */
MUST_CHECK gboolean cli_offer_prerequisites(Call *call, Launcher *launcher,
                                            const GPtrArray *prerequisites, GError **error);
