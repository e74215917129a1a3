#include "engine/update/update.h"
#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/launcher.h"
#include "engine/update/outcome.h"
#include "term/call.h"

static void say_done(Call *call, const Outcome *outcome)
{
    if (!outcome->committed && call_has(call, "version"))
        call_say(call, _("Version %s is downloaded. Run “update --version %s” to install it."),
                 outcome->version, outcome->version);
    else if (!outcome->committed)
        call_say(call, _("Version %s is downloaded. The next update installs it."),
                 outcome->version);
    else if (outcome->from && !g_str_equal(outcome->from, outcome->version))
        call_say(call, _("Updated from %s to %s on %s."), outcome->from, outcome->version,
                 outcome->channel);
    else
        call_say(call, _("Installed version %s on %s."), outcome->version, outcome->channel);
    cli_say_components(call, outcome);
    cli_say_download(call, outcome);
}

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    const UpdateOptions options = {
        .version = call_value(call, "version"),
        .dry_run = call_has(call, "dry-run"),
        .download_only = call_has(call, "download-only"),
        .smallest = call_has(call, "smallest"),
        .predownload = TRUE,
    };
    g_autoptr(Outcome) outcome =
        launcher ? launcher_update(launcher, &options, call_progress(call), error) : NULL;
    if (!outcome)
        return FALSE;
    cli_pass_on_notices(call, launcher);
    cli_set_outcome(call, outcome);
    if (options.dry_run || !outcome->needed)
        cli_say_plan(call, outcome);
    else
        say_done(call, outcome);
    if (options.version && !options.dry_run && !options.download_only)
        call_say(call, _("It is pinned until a plain “update” or a change of channel."));
    cli_say_next(call, outcome);
    return TRUE;
}

const Command cli_command_update = {
    .name = "update",
    .summary = N_("Install the game, or bring it up to date"),
    .description = N_("A folder that already holds the game is adopted, and only what differs is "
                      "downloaded. Your own files stay. A release that is scheduled is downloaded "
                      "ahead of its start."),
    .options =
        (const Option[]){
            {"version", "V", N_("Install this version of the channel, and stay on it")},
            {"download-only", NULL, N_("Download the update, but leave the game as it is")},
            {"smallest", NULL, N_("Take the fewest bytes, whatever the CPU cost")},
            {"dry-run", NULL, N_("Only say what would be done")},
            {0},
        },
    .examples = "outrider-cli update\n"
                "outrider-cli update --version 1.0.0\n"
                "outrider-cli update --download-only --smallest --limit-rate 200k",
    .run = run,
};
