#include "engine/play/report.h"
#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/launcher.h"
#include "term/call.h"

static gboolean run(Call *call, GError **error)
{
    const char *path = call_argument(call, 0) ? call_argument(call, 0) : "outrider-report.txt";
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    g_autofree char *absolute = launcher ? launcher_absolute_path(path, error) : NULL;
    if (!absolute || !launcher_report(launcher, absolute, error))
        return FALSE;
    call_set_text(call, "file", absolute);
    call_say(call, _("The report is in “%s”. It holds no password, token or access code."),
             absolute);
    return TRUE;
}

const Command cli_command_report = {
    .name = "report",
    .arguments = "[FILE]",
    .summary = N_("Write one file with the version, system and logs, for a bug report"),
    .examples = "outrider-cli report\noutrider-cli report crash-on-start.txt",
    .run = run,
};
