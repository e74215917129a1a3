#include "cli/commands.h"
#include "term/term.h"

/* clang-format off */
static const Command *const commands[] = {
    &cli_command_status,
    &cli_command_check,
    &cli_command_update,
    &cli_command_play,
    &cli_command_verify,
    &cli_command_repair,
    &cli_command_rollback,
    &cli_command_channel,
    &cli_command_components,
    &cli_command_versions,
    &cli_command_news,
    &cli_command_login,
    &cli_command_logout,
    &cli_command_settings,
    &cli_command_report,
    &cli_command_move,
    &cli_command_uninstall,
    &cli_command_self_update,
    &cli_command_set_aside,
    NULL,
};
/* clang-format on */

static const Program program = {
    .name = "outrider-cli",
    .summary = N_("Install, update and start a game, with no window"),
    .description = N_("The launcher's engine for testers, scripts and test farms. The profile says "
                      "which game it is for. An update that is interrupted leaves the game whole, "
                      "and goes on where it stopped when it is run again."),
    .options =
        (const Option[]){
            {"profile", "FILE", N_("The game's profile, in place of the one beside the program")},
            {"dir", "DIR", N_("The game's folder, in place of the remembered one")},
            {"limit-rate", "SIZE", N_("Download at most this many bytes a second, such as 500k")},
            {"proxy", "URL", N_("An HTTP or SOCKS proxy for all traffic, or “none”")},
            {"strict", NULL, N_("Refuse to update from an expired channel file")},
            {0},
        },
    .commands = commands,
    .examples = "outrider-cli --profile outrider.ini --dir ~/Games/demo update\n"
                "outrider-cli play -- -screen-fullscreen 0\n"
                "outrider-cli channel beta\n"
                "outrider-cli --json check",
};

int main(int argc, char **argv)
{
    return term_main(&program, argc, argv);
}
