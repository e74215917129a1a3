#include "cli/cli.h"

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    if (!launcher || !launcher_uninstall(launcher, call_progress(call), error))
        return FALSE;
    g_autofree char *dir = launcher_dir(launcher);
    call_set_text(call, "dir", dir);
    call_say(call, _("The game is no longer installed in “%s”."), dir);
    return TRUE;
}

const Command command_uninstall = {
    .name = "uninstall",
    .summary = N_("Remove the game, and spare saves and your other files"),
    .examples = "outrider-cli uninstall",
    .run = run,
};
