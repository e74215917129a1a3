/*
 * One repository behind several addresses (http, https or file), any of which may be dead, slow,
 * stale or lying.
 *
 * A fetch blocks, and several threads may fetch at once. It goes to the best mirror, and leaves
 * one that fails, which is then not tried first again. When none is left, the retry policy decides.
 * A path is relative to the repository. It may hold an access code, and so is never shown.
 */
#pragma once

#include "base/digest.h"
#include "net/http.h"
#include "net/link_meter.h"

typedef enum {
    /*
     * Tries again after 0, 2, 10 and 30 s, with a "retry" notice for each wait; then FAIL_NETWORK.
     * OUTRIDER_RETRY_DELAYS gives other seconds, as in "0,0".
     */
    RETRY_NORMAL,
    /*
     * All fetches together wait 3.2 s at most with nothing to show for it. Each document that comes
     * starts that time again, for a minute in all. Pieces that keep arriving are not cut short.
     */
    RETRY_QUICK,
    /* As NORMAL, but gives up where that would first have to wait, and on a stall of 3.2 s. */
    RETRY_BRIEF,
    /* As NORMAL, but repeats the last wait until it is cancelled. */
    RETRY_FOREVER,
} RetryPolicy;

typedef struct Mirrors Mirrors;

/* `urls` ends with NULL, and has the preferred mirror first. Starts with RETRY_NORMAL. */
Mirrors *mirrors_new(Http *http, const char *const *urls);
void mirrors_free(Mirrors *mirrors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirrors, mirrors_free)

/* Puts `urls` before the known mirrors, in their order. One that has failed stays behind. */
void mirrors_add(Mirrors *mirrors, const char *const *urls);
void mirrors_set_retry_policy(Mirrors *mirrors, RetryPolicy policy);

LinkQuality mirrors_link_quality(Mirrors *mirrors);
