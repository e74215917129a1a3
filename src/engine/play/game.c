#include "engine/play/game.h"

#include "account/token.h"
#include "engine/counting_send.h"
#include "engine/exit_code.h"
#include "engine/launcher_note.h"
#include "engine/play/game_file.h"
#include "engine/play/launch_command.h"
#include "engine/play/launch_option.h"
#include "engine/play/run_log.h"
#include "engine/play/status_file.h"
#include "engine/play/token_file.h"
#include "engine/play/update_watch.h"
#include "engine/remote.h"
#include "platform/fs.h"
#include "platform/process.h"
#include "platform/running.h"

#include <string.h>

#define TOKEN_RETRY_MICROSECONDS (G_GINT64_CONSTANT(20) * G_USEC_PER_SEC)
#define WAIT_STEP_MS 250
#define STEPS_A_SEARCH 8   /* for a program that is not our child, which takes longer to look for */
#define STRAGGLER_STEPS 40 /* for a crash handler or the like, which would hold up the update */

struct Game {
    Launcher *launcher;
    Process *process;
    char *server;
    AccessToken *token; /* or NULL */
    char *token_file;   /* or NULL */
    StatusFile *status; /* or NULL */
    gboolean watches_updates, follows_script;
    gboolean wants_restart;
    RunLog *log;           /* or NULL */
    gint child, abandoned; /* atomic: the process's id until it ends, and game_abandon's mark */
    Counting *counting;
    gint64 started_at; /* on the monotonic clock */
};

/* Without the channel file, a token could go to a channel that has another account server. */
static gboolean check_server_is_known(const Remote *remote, GError **error)
{
    if (remote->file || g_str_equal(remote->channel, launcher_profile(remote->launcher)->channel))
        return TRUE;
    return fail(error, FAIL_NETWORK,
                _("The account server of the channel “%s” is not known until the launcher has "
                  "checked for updates."),
                remote->channel);
}

static gboolean get_token(Game *game, const Remote *remote, const GameOptions *options,
                          gint64 timeout_ms, Progress *progress, GError **error)
{
    if (!game->server || options->without_token)
        return TRUE;
    /* A shorter timeout says that the mirrors were silent too, so the network is probably down. */
    if (!options->token_optional && timeout_ms == GAME_TOKEN_TIMEOUT_MS)
        timeout_ms = GAME_TOKEN_PATIENCE_MS;
    g_autoptr(GError) cause = NULL;
    if (check_server_is_known(remote, &cause))
        game->token = accounts_token(launcher_sessions(game->launcher), game->server, options->user,
                                     timeout_ms, progress, &cause);
    if (game->token)
        return TRUE;
    if (!options->token_optional || !(fail_is(cause, FAIL_NETWORK) || fail_is_disk(cause)))
        return fail_with(error, &cause);
    progress_notice(progress, "no-token", _("The game starts without signing in. %s"),
                    cause->message);
    return TRUE;
}

static gboolean save_token(const Game *game, GError **error)
{
    return game_file_write(game->token_file, game->token->text, strlen(game->token->text), error);
}

/* The variable carries the same token, so a full disk need not keep the game from starting. */
static void make_token_file(Game *game, Progress *progress)
{
    if (!game->token || !launcher_profile(game->launcher)->token_file)
        return;
    game->token_file = token_file_path(game->launcher, game->server, game->token->user);
    g_autoptr(GError) cause = NULL;
    if (save_token(game, &cause))
        return;
    g_clear_pointer(&game->token_file, g_free);
    progress_notice(progress, "no-token-file",
                    _("Your sign-in cannot be kept fresh while you play. %s"), cause->message);
}

static void remove_files(const Game *game)
{
    if (game->token_file)
        game_file_remove(game->token_file);
    status_file_remove(game->status);
}

static gboolean start(Game *game, const LaunchCommand *launch, const GameOptions *options,
                      GError **error)
{
    g_auto(GStrv) command = launch_command_arguments(game->launcher, launch, error);
    g_auto(GStrv) environment = launch_command_environment(game->launcher, launch);
    g_autofree char *workdir = g_build_filename(
        launch->dir, launch->option ? launch->option->workdir : launch->manifest->workdir, NULL);
    ProcessOptions process = {
        .arguments = (const char *const *)command,
        .environment = (const char *const *)environment,
        .folder = workdir,
        .output = options->output_to_stderr ? PROCESS_OUTPUT_TO_STDERR : PROCESS_OUTPUT_OURS,
    };
    game->log = command ? run_log_new(game->launcher, launch, &process) : NULL;
    process.log_file = options->keep_output ? run_log_output(game->log) : NULL;
    game->started_at = g_get_monotonic_time();
    game->process = command ? process_start(&process, error) : NULL;
    if (!game->process) {
        remove_files(game);
        return FALSE;
    }
    game->child = (gint)process_id(game->process);
    g_info("started %s of %s", launch->release->version, launch->release->channel);
    launcher_count_games(game->launcher, 1);
    return TRUE;
}

static void release_process(Game *game)
{
    if (game->process)
        launcher_count_games(game->launcher, -1);
    g_clear_pointer(&game->process, process_free);
}

static gboolean check_playable(const Remote *remote, const Install *install, const char *executable,
                               GError **error)
{
    const Installed *current = install_current(install);
    if (remote_rules_out(remote, install, current))
        return fail(error, FAIL_TOO_OLD,
                    _("Version %s is no longer supported. Update the game to play."),
                    current->version);
    g_autofree char *program = g_build_filename(install_dir(install), executable, NULL);
    if (fs_type(program) != FS_FILE)
        return fail(error, FAIL_DAMAGED,
                    _("The game's program “%s” is missing; an antivirus may have taken it. Repair "
                      "the game."),
                    executable);
    return TRUE;
}

Game *game_start(Launcher *launcher, const GameOptions *options, gint64 timeout_ms,
                 Progress *progress, GError **error)
{
    /* With the lock, no commit can begin between this look at the game and its start. */
    g_autoptr(Install) install = launcher_open_install_if_free(launcher, progress, error);
    g_autoptr(Manifest) manifest = install ? install_require_manifest(install, error) : NULL;
    const LaunchEntry *option = NULL;
    if (!manifest || !launch_option_choose(launcher, manifest->launch, options->option, &option,
                                           progress, error))
        return NULL;
    const Installed *current = install_current(install);
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    g_autoptr(Remote) remote = remote_for(launcher, install, selection, current->channel);
    g_auto(ChannelSettings) settings = remote_settings(remote);

    g_autoptr(Game) game = g_new0(Game, 1);
    game->launcher = launcher_ref(launcher);
    game->counting = counting_new(launcher, install);
    game->server = g_strdup(settings.account_url);
    if (!check_playable(remote, install, option ? option->executable : manifest->executable,
                        error) ||
        !get_token(game, remote, options, timeout_ms, progress, error))
        return NULL;
    make_token_file(game, progress);
    game->status = status_file_new(launcher);
    game->watches_updates = options->watch_for_updates;
    game->follows_script = options->follow_start_script;
    launcher_note_save(launcher, install);
    const LaunchCommand launch = {.dir = install_dir(install),
                                  .manifest = manifest,
                                  .option = option,
                                  .release = current,
                                  .settings = &settings,
                                  .arguments = options->arguments,
                                  .token = game->token,
                                  .token_file = game->token_file,
                                  .status_file = status_file_path(game->status)};
    return start(game, &launch, options, error) ? g_steal_pointer(&game) : NULL;
}

static void renew_token_file(Game *game, Progress *progress)
{
    g_autoptr(GError) cause = NULL;
    AccessToken *fresh = accounts_token(launcher_sessions(game->launcher), game->server,
                                        game->token->user, GAME_TOKEN_TIMEOUT_MS, progress, &cause);
    if (fresh) {
        access_token_free(game->token);
        game->token = fresh;
        run_log_note_token(game->log, fresh->text);
    }
    gint64 now = g_get_monotonic_time();
    if (!fresh || !save_token(game, &cause)) {
        g_info("the token file was not renewed: %s", cause->message);
        game->token->renew_at = fail_is(cause, FAIL_SIGN_IN) ? G_MAXINT64 : now;
    }
    if (game->token->renew_at <= now)
        game->token->renew_at = now + TOKEN_RETRY_MICROSECONDS;
}

static gboolean is_early(const Game *game)
{
    return g_get_monotonic_time() - game->started_at < GAME_EARLY_EXIT_SECONDS * G_TIME_SPAN_SECOND;
}

/* A hang-up, Ctrl-C or a request to end is the player's doing. */
static gboolean is_early_crash(const Game *game, int exit_code)
{
    enum {
        HUNG_UP = 129,
        INTERRUPTED = 130,
        TERMINATED = 143
    };
    return exit_code != 0 && exit_code != HUNG_UP && exit_code != INTERRUPTED &&
           exit_code != TERMINATED && !game_is_abandoned(game) && is_early(game);
}

static gboolean tend(Game *game, Progress *progress, GError **error)
{
    if (!progress_check(progress, error))
        return FALSE;
    status_file_tend(game->status);
    run_log_trim(game->log);
    if (game->token_file && g_get_monotonic_time() >= game->token->renew_at)
        renew_token_file(game, progress);
    return TRUE;
}

static gboolean has_successor(const Game *game)
{
    g_autofree char *dir = launcher_dir(game->launcher);
    g_autofree char *program = process_find_running(dir);
    return program != NULL;
}

/* Until nothing runs from the game's folder, for at most that many steps. */
static gboolean wait_for_successors(Game *game, guint steps, Progress *progress, GError **error)
{
    for (guint step = 0; step < steps && (step % STEPS_A_SEARCH || has_successor(game)); step++)
        if (!progress_sleep(progress, WAIT_STEP_MS, error) || !tend(game, progress, error))
            return FALSE;
    return TRUE;
}

gboolean game_wait(Game *game, int *exit_code, Progress *progress, GError **error)
{
    launcher_send_counts(game->launcher);
    G_GNUC_UNUSED g_autoptr(UpdateWatch) watch =
        game->watches_updates ? update_watch_start(game->launcher) : NULL;
    while (!process_wait(game->process, WAIT_STEP_MS, exit_code))
        if (!tend(game, progress, error))
            return FALSE;
    g_atomic_int_set(&game->child, 0);
    g_info("the game exited with %s", exit_code_text(*exit_code).text);
    release_process(game);
    if (game->follows_script && *exit_code == 0 && is_early(game) &&
        !wait_for_successors(game, G_MAXUINT, progress, error))
        return FALSE;
    run_log_end(game->log, *exit_code, game_is_abandoned(game));
    game->wants_restart = !game_is_abandoned(game) && status_file_asks_restart(game->status);
    if (game->wants_restart && !wait_for_successors(game, STRAGGLER_STEPS, progress, error))
        return FALSE;
    /* A start script may have left the real game running, which has yet to read its files. */
    if (!has_successor(game))
        remove_files(game);
    if (!game->wants_restart && is_early_crash(game, *exit_code) &&
        !progress_is_cancelled(progress)) {
        counting_note_crash(game->counting);
        launcher_send_counts(game->launcher);
    }
    return TRUE;
}

gboolean game_wants_restart(const Game *game)
{
    return game->wants_restart;
}

guint game_abandon(Game *game)
{
    g_atomic_int_set(&game->abandoned, TRUE);
    return (guint)g_atomic_int_get(&game->child);
}

gboolean game_is_abandoned(const Game *game)
{
    return g_atomic_int_get(&game->abandoned);
}

void game_free(Game *game)
{
    if (!game)
        return;
    release_process(game);
    g_clear_pointer(&game->token, access_token_free);
    status_file_free(game->status);
    run_log_free(game->log);
    counting_free(game->counting);
    launcher_unref(game->launcher);
    g_free(game->server);
    g_free(game->token_file);
    g_free(game);
}
