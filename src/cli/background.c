#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/background/schedule.h"
#include "term/call.h"

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    if (!launcher)
        return FALSE;
    gboolean stopped =
        call_has(call, "stop") && launcher_end_background_run(launcher, call_progress(call));
    g_autofree char *dir = schedule_dir(launcher);
    call_set_text(call, "dir", dir);
    call_set_flag(call, "stopped", stopped);
    if (stopped)
        call_say(call, _("The download was stopped. The next update goes on with it."));
    if (dir)
        call_say(call, _("The game in “%s” is updated in the background."), dir);
    else
        call_say(call, _("Background updates are off."));
    return TRUE;
}

const Command cli_command_background = {
    .name = "background",
    .summary = N_("Say which folder is updated while the launcher is closed"),
    .description = N_("The setting background-updates switches that on and off."),
    .options =
        (const Option[]){
            {"stop", NULL, N_("End a background download that is under way")},
            {0},
        },
    .examples = "outrider-cli settings background-updates true\noutrider-cli background --stop",
    .run = run,
};
