/* What all the fetches of one Mirrors know together. Every function takes the lock itself. */
#pragma once

#include "net/mirrors.h"
#include "net/request_gate.h"
#include "net/retry.h"
#include "net/transfer.h"

/* How a mirror last behaved, ordered by what another try at it is likely to cost. */
typedef enum {
    HEALTH_GOOD, /* or not yet tried */
    HEALTH_FAULTY,
    HEALTH_SLOW,
    HEALTH_SILENT,
} Health;

typedef struct {
    char *url, *label;
    char *folder; /* for file://, else NULL */

    /* Guarded by the lock. */
    Health health;
    gint64 demoted_at;
    double slow_speed;  /* at which it was left as slow, or 0 */
    gint64 rests_until; /* as its Retry-After asked */
    guint rest_status;
    guint range_failures; /* fetches that worked only by reading from the object's start */
    gboolean served_range;
    gint64 round_trip; /* the shortest so far, or 0 */
    gint64 crowded_at; /* when one failed among more than the usual number, or 0 */
} Mirror;

struct Mirrors {
    Http *http;
    Retry retry;
    gint64 stall_span; /* microseconds */
    LinkMeter meter;
    RequestGate gate;

    GMutex mutex;    /* guards all that follows */
    GPtrArray *list; /* Mirror, the preferred first; none is freed before the Mirrors */
    RetryPolicy policy;
    gint64 quick_left;    /* microseconds */
    gint64 quick_reserve; /* how long documents may still take and yet renew it */
};

/* A copy of the list, the best first. */
GPtrArray *mirrors_ranked(Mirrors *mirrors);
/* A copy of the mirror as it is now. */
Mirror mirrors_inspect(Mirrors *mirrors, const Mirror *mirror);
/* Whether to leave a mirror that gives only `speed` bytes a second. */
gboolean mirrors_have_faster(Mirrors *mirrors, const Mirror *mirror, double speed);

void mirrors_demote(Mirrors *mirrors, Mirror *mirror, Health health, double slow_speed);
/* For a try that began at `began_at` and went well. A fault since then still stands. */
void mirrors_restore(Mirrors *mirrors, Mirror *mirror, gint64 began_at);
void mirrors_let_rest(Mirrors *mirrors, Mirror *mirror, gint64 seconds, guint status);
void mirrors_count_range_failure(Mirrors *mirrors, Mirror *mirror);

/*
 * For a request, begun at `began_at`, that the mirror has turned away. TRUE when the extra requests
 * of a distant link may be the cause; the mirror then counts as crowded for a minute.
 */
gboolean mirrors_blame_crowd(Mirrors *mirrors, Mirror *mirror, gint64 began_at);

RetryPolicy mirrors_retry_policy(Mirrors *mirrors);
/* How long a download may bring next to nothing, in microseconds. */
gint64 mirrors_stall_span(Mirrors *mirrors);
/* What is left of RETRY_QUICK, in microseconds; G_MAXINT64 under any other retry policy. */
gint64 mirrors_time_left(Mirrors *mirrors);
/* Threads wait side by side, so each says what it has left, not what it has spent. */
void mirrors_leave_time(Mirrors *mirrors, gint64 left);
/* For a document that came after `took` microseconds: the check is advancing. */
void mirrors_renew_time(Mirrors *mirrors, gint64 took);

/* Frees the transfer, and notes what it showed of the mirror. */
void mirrors_end_transfer(Mirrors *mirrors, Mirror *mirror, Transfer *transfer);
