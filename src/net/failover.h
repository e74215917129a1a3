/*
 * One fetch's way through the mirrors.
 *
 * A pass tries each mirror once, the best first. Those that gave a wrong answer are then asked
 * again at once in another mode, as a cache on the way may be to blame. After that the next pass
 * comes after a wait, while some mirror's fault may pass and the retry policy lasts.
 */
#pragma once

#include "net/mirrors_private.h"

typedef enum {
    REQUEST_PLAIN,
    REQUEST_FRESH, /* past the caches */
    REQUEST_WHOLE, /* and with no Range, which is the one thing that no server gets wrong */
} RequestMode;

typedef struct {
    Mirror *mirror;
    gint64 began_at;
    gboolean spent; /* in this pass */
    guint wrong_answers;
    Fault *fault; /* the last, or NULL */
} Attempt;

typedef struct {
    Mirrors *mirrors;
    Progress *progress;
    RequestMode last_mode;
    GPtrArray *attempts;
    guint round;
} Failover;

Failover failover_begin(Mirrors *mirrors, RequestMode last_mode, Progress *progress);
void failover_end(Failover *failover);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Failover, failover_end)

/* The best mirror that this pass has not tried, or NULL. */
Attempt *failover_next(Failover *failover);
/* Whether failover_next has one more to give. */
gboolean failover_has_next(Failover *failover);
RequestMode failover_mode(const Failover *failover, const Attempt *attempt);
/* The address to ask in that mode. The headers that it needs are added to `headers`. */
char *failover_url(const Mirror *mirror, RequestMode mode, const char *path, GStrvBuilder *headers);

void failover_succeeded(Failover *failover, Attempt *attempt);
/* Takes the fault. `status` is the HTTP status, if any. */
void failover_failed(Failover *failover, Attempt *attempt, Fault *fault, guint status);
/* Lets a failed attempt go on in this pass. */
void failover_forgive(Failover *failover, Attempt *attempt);
/* The fetch has got further than ever, so its waits start again from the shortest. */
void failover_advanced(Failover *failover);

/* Prepares the next pass, or gives the most telling of the faults as the error. */
MUST_CHECK gboolean failover_again(Failover *failover, FailCode missing_code, GError **error);
