/* What the commands of outrider-cli share. */
#pragma once

#include "engine/launcher.h"
#include "engine/update/update.h"
#include "term/call.h"

/* From the options that every command takes. Also sets the language and starts the log. */
Launcher *cli_launcher(Call *call, GError **error);

/* Puts an outcome into the result. */
void cli_set_outcome(Call *call, const Outcome *outcome);
/* Puts ComponentState, which may be NULL, into the result. */
void cli_set_components(Call *call, const GPtrArray *states, const char *language);
/* Says which components an update adds and removes, or has. */
void cli_say_components(Call *call, const Outcome *outcome);
/* Says what an update would do, or that there is nothing to do. */
void cli_say_plan(Call *call, const Outcome *outcome);
/* Says what has been downloaded so far, beside the build's size. */
void cli_say_download(Call *call, const Outcome *outcome);
/* Says which release is scheduled, if one is. */
void cli_say_next(Call *call, const Outcome *outcome);
/* Passes the channel's notice and maintenance window on as notices. */
void cli_pass_on_notices(Call *call, Launcher *launcher);
