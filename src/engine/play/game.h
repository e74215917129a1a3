/*
 * Starting the installed game with its session token.
 *
 *   game_start -> game_wait -> game_free
 *
 * The folder's lock is not held while the game runs, and the game outlives the launcher.
 */
#pragma once

#include "engine/launcher.h"

#define GAME_TOKEN_TIMEOUT_MS 4000
#define GAME_TOKEN_PATIENCE_MS 15000 /* where the game will not start without a token */
#define GAME_EARLY_EXIT_SECONDS 15   /* a failure so soon after the start is an early crash */

typedef struct {
    const char *const *arguments; /* after the manifest's, the channel's and the user's own */
    const char *option;     /* a launch option to start and remember; NULL for the remembered one */
    const char *user;       /* whose session; NULL for the current account */
    gboolean without_token; /* do not ask the account server at all */
    gboolean token_optional;      /* when the server or the disk fails, say so and start anyway */
    gboolean output_to_stderr;    /* the game's standard output */
    gboolean watch_for_updates;   /* check and download while it runs; see update_watch.h */
    gboolean follow_start_script; /* wait also for what a start script leaves running */
} GameOptions;

typedef struct Game Game;

/*
 * Updates nothing, and waits `timeout_ms` for the account server; GAME_TOKEN_TIMEOUT_MS becomes
 * GAME_TOKEN_PATIENCE_MS unless the token is optional. FAIL_SIGN_IN without a session,
 * FAIL_NETWORK when the account server is out of reach, FAIL_TOO_OLD for an unsupported release,
 * FAIL_DAMAGED when the executable is gone.
 */
Game *game_start(Launcher *launcher, const GameOptions *options, gint64 timeout_ms,
                 Progress *progress, GError **error);
/*
 * Waits for the exit, and keeps the game's files fresh meanwhile. A game that a signal ended gives
 * 128 plus its number. A cancel stops the waiting, not the game.
 */
MUST_CHECK gboolean game_wait(Game *game, int *exit_code, Progress *progress, GError **error);
/* After game_wait: whether the game has quit in order to be updated and started again. */
gboolean game_wants_restart(const Game *game);
void game_free(Game *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Game, game_free)
