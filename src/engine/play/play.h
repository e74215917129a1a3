/*
 * "Update, then play": the one place that decides whether the game may start, for both front ends.
 *
 * No mode starts a release that is known to be unsupported, or one that lacks a file.
 */
#pragma once

#include "engine/play/game.h"

typedef enum {
    PLAY_AFTER_UPDATE, /* updates first; maintenance does not hold it */
    PLAY_AFTER_CHECK,  /* checks briefly, and leaves an update that is due to the caller */
    PLAY_JUST_CHECKED, /* the caller has just checked or updated, so no update can hold it again */
    PLAY_AS_INSTALLED, /* the player skips update and maintenance; checks only for a ban */
} PlayMode;

/* Why the game did not start, where that is no failure. */
typedef enum {
    PLAY_HOLD_NONE,
    PLAY_HOLD_UPDATE,        /* call launcher_update, and then play with PLAY_JUST_CHECKED */
    PLAY_HOLD_MAINTENANCE,   /* launcher_status has its end */
    PLAY_HOLD_PREREQUISITES, /* launcher_status lists those that are due */
} PlayHold;

typedef struct {
    PlayMode mode;
    GameOptions game;
    /* Called between the update and the start, which it may refuse. May be NULL. */
    gboolean (*before_start)(Launcher *launcher, gpointer user, GError **error);
    gpointer user;
    PlayHold *hold; /* set on every return; a hold also gives FAIL_BUSY. May be NULL. */
    /* When set, a prerequisite that is due holds the start, unless its id is in here. */
    const char *const *waived;
    gboolean drop_pin; /* for PLAY_AFTER_UPDATE */
} PlayOptions;

/*
 * A failed check or update is only a notice while a whole, supported game is installed; without
 * one, PLAY_AFTER_UPDATE gives a download all its retries. The other errors are those of
 * launcher_check_playable and game_start.
 */
Game *launcher_play(Launcher *launcher, const PlayOptions *options, Progress *progress,
                    GError **error);

/*
 * Whether the installed game would start with no download. Uses no network, and hashes only files
 * that have changed. FAIL_USAGE when nothing is installed, FAIL_TOO_OLD for an unsupported release,
 * FAIL_DAMAGED when a file is lacking.
 */
MUST_CHECK gboolean launcher_check_playable(Launcher *launcher, Progress *progress, GError **error);
