#include "engine/play.h"

#include "engine/change.h"
#include "engine/handoff.h"
#include "platform/fs.h"
#include "platform/process.h"

#define TOKEN_TIMEOUT_MS 4000
#define TOKEN_OFFLINE_TIMEOUT_MS 1200 /* what a failed check leaves of five seconds */
#define TOKEN_RETRY_MICROSECONDS (G_GINT64_CONSTANT(20) * G_USEC_PER_SEC)
#define WAIT_STEP_MS 250
#define LOCK_WAIT_MS 6000 /* longer than another client's check and token can take */
#define LOCK_STEP_MS 50
#define ABANDONED_NANOSECONDS (G_GINT64_CONSTANT(7) * 24 * 3600 * 1000000000)

struct Game {
    Launcher *launcher;
    Process *process;
    char *server;
    AccessToken *token; /* or NULL */
    char *token_file;   /* or NULL */
};

/* Only its file tells that a channel has a server of its own, which no other's token may reach. */
static gboolean check_server_is_known(const Remote *remote, GError **error)
{
    if (remote->file || g_str_equal(remote->channel, remote->launcher->profile->channel))
        return TRUE;
    return fail(error, FAIL_NETWORK,
                _("The account server of the channel “%s” is not known until the launcher has "
                  "checked for updates."),
                remote->channel);
}

static gboolean get_token(Game *game, const Remote *remote, const PlayOptions *options,
                          Progress *progress, GError **error)
{
    if (!game->server || options->without_token)
        return TRUE;
    g_autoptr(GError) cause = NULL;
    gboolean offline = options->token_optional && !launcher_server_time(game->launcher);
    if (check_server_is_known(remote, &cause))
        game->token =
            accounts_token(game->launcher->accounts, game->server, options->user,
                           offline ? TOKEN_OFFLINE_TIMEOUT_MS : TOKEN_TIMEOUT_MS, progress, &cause);
    if (game->token)
        return TRUE;
    if (!options->token_optional || !fail_is(cause, FAIL_NETWORK))
        return fail_with(error, &cause);
    progress_notice(progress, "no-token", _("The game starts without signing in. %s"),
                    cause->message);
    return TRUE;
}

static gboolean save_token(const Game *game, GError **error)
{
    return launcher_save_user_file(game->token_file, game->token->text, strlen(game->token->text),
                                   FALSE, error);
}

static void remove_token_file(const char *path)
{
    if (!fs_remove(path, NULL))
        g_info("a token file was not removed");
}

/* A launcher that is closed before its game has to leave the file behind. */
static void remove_abandoned_tokens(const char *folder)
{
    g_auto(GStrv) names = fs_list(folder, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        FsInfo info;
        if (fs_stat(path, &info, NULL) &&
            g_get_real_time() * 1000 - info.modified > ABANDONED_NANOSECONDS)
            remove_token_file(path);
    }
}

static gboolean make_token_file(Game *game, GError **error)
{
    if (!game->token || !game->launcher->profile->token_file)
        return TRUE;
    g_autofree char *folder = launcher_user_path(game->launcher, USER_FOLDER_STATE, "tokens");
    g_autofree char *name = g_uuid_string_random();
    remove_abandoned_tokens(folder);
    game->token_file = g_build_filename(folder, name, NULL);
    return save_token(game, error);
}

static gboolean start(Game *game, const Handoff *handoff, const PlayOptions *options,
                      GError **error)
{
    g_auto(GStrv) command = handoff_command(game->launcher, handoff, error);
    g_auto(GStrv) environment = handoff_environment(game->launcher, handoff);
    const ProcessOptions process = {
        .arguments = (const char *const *)command,
        .environment = (const char *const *)environment,
        .folder = handoff->dir,
        .output = options->output_to_stderr ? PROCESS_OUTPUT_TO_STDERR : PROCESS_OUTPUT_OURS,
    };
    game->process = command ? process_start(&process, error) : NULL;
    if (game->process)
        g_info("started %s of %s", handoff->release->version, handoff->release->channel);
    else if (game->token_file)
        remove_token_file(game->token_file);
    return game->process != NULL;
}

static gboolean check_playable(const Remote *remote, const Install *install,
                               const Manifest *manifest, GError **error)
{
    const Installed *current = install_current(install);
    if (remote_rules_out(remote, install, current))
        return fail(error, FAIL_TOO_OLD,
                    _("Version %s is no longer supported. Update the game to play."),
                    current->version);
    g_autofree char *program = g_build_filename(install_dir(install), manifest->executable, NULL);
    if (fs_type(program) != FS_FILE)
        return fail(error, FAIL_DAMAGED,
                    _("The game's program “%s” is missing; an antivirus may have taken it. Repair "
                      "the game."),
                    manifest->executable);
    return TRUE;
}

Game *launcher_play(Launcher *launcher, const PlayOptions *options, Progress *progress,
                    GError **error)
{
    /* With the lock, no commit can begin between this look at the game and its start. */
    g_autoptr(Install) install = launcher_open_install_if_free(launcher, progress, error);
    g_autoptr(Manifest) manifest = install ? installed_manifest(install, error) : NULL;
    if (!manifest)
        return NULL;
    const Installed *current = install_current(install);
    g_autoptr(Choice) choice = choice_load(launcher, install);
    g_autoptr(Remote) remote = remote_for(launcher, install, choice, current->channel);
    g_auto(ChannelSettings) settings = remote_settings(remote);

    g_autoptr(Game) game = g_new0(Game, 1);
    game->launcher = launcher_ref(launcher);
    game->server = g_strdup(settings.account_url);
    if (!check_playable(remote, install, manifest, error) ||
        !get_token(game, remote, options, progress, error) || !make_token_file(game, error))
        return NULL;
    const Handoff handoff = {.dir = install_dir(install),
                             .manifest = manifest,
                             .release = current,
                             .settings = &settings,
                             .arguments = options->arguments,
                             .token = game->token,
                             .token_file = game->token_file};
    return start(game, &handoff, options, error) ? g_steal_pointer(&game) : NULL;
}

static void renew_token_file(Game *game, Progress *progress)
{
    g_autoptr(GError) cause = NULL;
    AccessToken *fresh = accounts_token(game->launcher->accounts, game->server, game->token->user,
                                        TOKEN_TIMEOUT_MS, progress, &cause);
    if (fresh) {
        access_token_free(game->token);
        game->token = fresh;
    }
    gint64 now = g_get_monotonic_time();
    if (!fresh || !save_token(game, &cause)) {
        g_info("the token file was not renewed: %s", cause->message);
        game->token->renew_at = fail_is(cause, FAIL_SIGN_IN) ? G_MAXINT64 : now;
    }
    if (game->token->renew_at <= now)
        game->token->renew_at = now + TOKEN_RETRY_MICROSECONDS;
}

gboolean game_wait(Game *game, int *exit_code, Progress *progress, GError **error)
{
    while (!process_wait(game->process, WAIT_STEP_MS, exit_code)) {
        if (!progress_check(progress, error))
            return FALSE;
        if (game->token_file && g_get_monotonic_time() >= game->token->renew_at)
            renew_token_file(game, progress);
    }
    g_info("the game exited with %d", *exit_code);
    if (game->token_file)
        remove_token_file(game->token_file);
    return TRUE;
}

void game_free(Game *game)
{
    if (!game)
        return;
    g_clear_pointer(&game->process, process_free);
    g_clear_pointer(&game->token, access_token_free);
    launcher_unref(game->launcher);
    g_free(game->server);
    g_free(game->token_file);
    g_free(game);
}

/* Two clients that are started together each hold the lock for a moment. */
static gboolean open_patiently(Change *change, GError **error)
{
    for (int waited = 0;; waited += LOCK_STEP_MS) {
        g_autoptr(GError) cause = NULL;
        if (change_open(change, &cause))
            return TRUE;
        if (!fail_is(cause, FAIL_BUSY) || waited >= LOCK_WAIT_MS)
            return fail_with(error, &cause);
        if (!progress_sleep(change->progress, LOCK_STEP_MS, error))
            return FALSE;
    }
}

/* An edited file may be a mod, and is the player's own risk; a missing one is not. */
static gboolean has_every_file(Install *install, Progress *progress)
{
    g_autoptr(Manifest) manifest = installed_manifest(install, NULL);
    g_autoptr(Survey) survey =
        manifest ? survey_take(install, manifest, SURVEY_STAMPS, progress, NULL) : NULL;
    g_auto(GStrv) damage = survey ? survey_damage(survey) : NULL;
    for (GStrv name = damage; name && *name; name++) {
        g_autofree char *path = g_build_filename(install_dir(install), *name, NULL);
        if (fs_type(path) == FS_ABSENT || g_str_equal(*name, manifest->executable))
            return FALSE;
    }
    return damage != NULL;
}

/* Gives the failure of an update, unless the installed game can be played in spite of it. */
static gboolean do_without_update(Change *change, GError **cause, GError **error)
{
    if (fail_is(*cause, FAIL_CANCELLED) || !has_every_file(change->install, change->progress))
        return fail_with(error, cause);
    const Installed *current = install_current(change->install);
    const Remote *remote = change->remote;
    if (remote && g_str_equal(remote->channel, current->channel) &&
        remote_rules_out(remote, change->install, current))
        return fail(error, FAIL_TOO_OLD,
                    _("Version %s is no longer supported, and could not be updated. %s"),
                    current->version, (*cause)->message);
    if (remote && remote->now)
        progress_notice(change->progress, "not-updated",
                        _("Could not update, so the installed version is used. %s"),
                        (*cause)->message);
    else
        progress_notice(change->progress, "not-checked",
                        _("Could not check for updates, so the installed version is used. %s"),
                        (*cause)->message);
    return TRUE;
}

gboolean launcher_update_for_play(Launcher *launcher, Progress *progress, GError **error)
{
    g_auto(Change) change = {.launcher = launcher, .progress = progress, .options.keep_pin = TRUE};
    g_autoptr(GError) cause = NULL;
    if (open_patiently(&change, &cause)) {
        if (install_current(change.install))
            change.options.wait = UPDATE_WAIT_BRIEFLY;
        return change_follow_channel(&change, &cause) || do_without_update(&change, &cause, error);
    }
    /* A folder that this user may not write to cannot be updated, but can be played from. */
    if (fail_is(cause, FAIL_DISK) || fail_is(cause, FAIL_DISK_FULL))
        change.install = launcher_open_install(launcher, INSTALL_LOOK, progress, NULL);
    return change.install ? do_without_update(&change, &cause, error) : fail_with(error, &cause);
}
