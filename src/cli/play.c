#include "engine/play/play.h"

#include "cli/commands.h"
#include "cli/prerequisites.h"
#include "cli/shared.h"
#include "engine/play/launch_option.h"
#include "engine/status.h"
#include "term/call.h"

typedef struct {
    Call *call;
    PlayOptions options;
} Playing;

/* Whoever chose the deck editor last week should learn why the game does not come. */
static void tell_remembered(Call *call, Launcher *launcher, const LaunchTable *table)
{
    const LaunchEntry *option = launch_option_remembered(launcher, table);
    if (option && !call_has(call, "option"))
        progress_notice(
            call_progress(call), "option",
            _("Starting “%s”, as chosen before. For the usual start, add “--option %s”."),
            launch_entry_title(option, launcher_language(launcher)), LAUNCH_DEFAULT);
}

static gboolean before_start(Launcher *launcher, gpointer user, GError **error)
{
    const Playing *playing = user;
    Call *call = playing->call;
    cli_pass_on_notices(call, launcher);
    g_autoptr(Status) status = launcher_status(launcher, call_progress(call), NULL);
    if (status && status->launch) {
        if (!launch_option_check(status->launch, playing->options.game.option, error) ||
            !cli_offer_prerequisites(call, launcher, status->prerequisites, error))
            return FALSE;
        tell_remembered(call, launcher, status->launch);
    }
    call_hide_progress(call);
    return TRUE;
}

/* The option is remembered by now, and the next release may lack it. */
static void prepare_restart(PlayOptions *options, Launcher *launcher, Progress *progress)
{
    g_autoptr(Status) status = launcher_status(launcher, progress, NULL);
    options->drop_pin = status && status->unsupported;
    options->game.option = NULL;
}

static gboolean run(Call *call, GError **error)
{
    Progress *progress = call_progress(call);
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    if (!launcher)
        return FALSE;
    const GameOptions start = {
        .arguments = call_rest(call),
        .option = call_value(call, "option"),
        .user = call_value(call, "user"),
        .without_token = call_has(call, "no-sign-in"),
        .token_optional = TRUE,
        .output_to_stderr = call_wants_json(call),
        .watch_for_updates = TRUE,
    };
    Playing playing = {call, {PLAY_AFTER_UPDATE, start, before_start, &playing}};
    int code = 0;
    for (;;) {
        g_autoptr(Game) game = launcher_play(launcher, &playing.options, progress, error);
        if (!game || !game_wait(game, &code, progress, error))
            return FALSE;
        if (!game_wants_restart(game))
            break;
        prepare_restart(&playing.options, launcher, progress);
    }
    call_set_number(call, "game_exit", code);
    call_set_exit(call, code);
    return TRUE;
}

const Command cli_command_play = {
    .name = "play",
    .arguments = "[-- ARG...]",
    .summary = N_("Update, start the game, wait for it, and exit with its code"),
    .description = N_("When the update cannot be had, or the account server does not answer, it "
                      "says so and starts the installed game. A pinned version stays."),
    .options =
        (const Option[]){
            {"option", "NAME",
             N_("Start this launch option, now and from now on; “default” is the usual start")},
            {"install-prerequisites", NULL,
             N_("Install the other programs that the game needs, without asking")},
            {"user", "NAME", N_("Play as this signed-in account, in place of the current one")},
            {"no-sign-in", NULL, N_("Start the game without a token")},
            {0},
        },
    .examples = "outrider-cli play\n"
                "outrider-cli play --option safe\n"
                "outrider-cli play --user second@example.com -- -logFile second.log",
    .run = run,
};
