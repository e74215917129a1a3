#include "cli/cli.h"
#include "term/term.h"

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
    .commands =
        (const Command *const[]){
            &command_status,
            &command_check,
            &command_update,
            &command_play,
            &command_verify,
            &command_repair,
            &command_rollback,
            &command_channel,
            &command_versions,
            &command_news,
            &command_login,
            &command_logout,
            &command_settings,
            &command_report,
            &command_move,
            &command_uninstall,
            &command_self_update,
            NULL,
        },
    .examples = "outrider-cli --profile outrider.ini --dir ~/Games/demo update\n"
                "outrider-cli play -- -screen-fullscreen 0\n"
                "outrider-cli channel beta\n"
                "outrider-cli --json check",
};

int main(int argc, char **argv)
{
    return term_main(&program, argc, argv);
}
