#include "fetch/request_shape.h"

#define TOLERATED_SECONDS 0.5 /* of round trips, before bytes are spent on them */
#define PROBE_BYTES (128u << 10)
#define LEAST_SIZE (256u << 10)
#define LEAST_ROUND_TRIPS_A_REQUEST 4

static gboolean is_worth_bytes(const SourceLink *link, guint requests)
{
    return !link->thrifty && requests > link->requests &&
           requests * link->round_trip / link->requests > TOLERATED_SECONDS;
}

/*
 * Round trips overlap with the bytes of other requests, so a download takes about as long as the
 * slower of the two: the cube root of the sum of their cubes. Gaps are read, the shortest first,
 * while that shortens it. One that takes longer than the request that it saves is never read.
 * Adds the gaps to `*bytes`.
 */
static guint32 longest_gap(const SourceLink *link, const Backlog *backlog, guint64 *bytes)
{
    double saved =
        link->round_trip / link->requests * link->speed; /* by a request less, in bytes */
    guint32 longest = REQUEST_LEAST_GAP;
    for (guint i = 0; i < backlog->gap_count && is_worth_bytes(link, backlog->runs - i); i++) {
        double share = MIN(1, (backlog->runs - i) * saved / (double)*bytes);
        if (backlog->gaps[i] > saved * share * share)
            break;
        longest = backlog->gaps[i];
        *bytes += longest;
    }
    return longest;
}

RequestShape request_shape(const SourceLink *link, const Backlog *backlog)
{
    if (!link->round_trip)
        return (RequestShape){REQUEST_LEAST_GAP, REQUEST_MAX_SIZE};
    /* Short answers come in one burst and never show the speed, so one request is made longer. */
    if (!link->speed && backlog->bridged < PROBE_BYTES / 2 && backlog->gap_count &&
        backlog->gaps[0] <= PROBE_BYTES && is_worth_bytes(link, backlog->runs))
        return (RequestShape){PROBE_BYTES, PROBE_BYTES * 3 / 2};

    guint64 bytes = backlog->bytes;
    guint32 gap = longest_gap(link, backlog, &bytes);
    /* Requests shrink towards the end, so that they neither end together nor leave one alone. */
    double left = (double)bytes * (double)backlog->left / (double)backlog->bytes;
    double least = LEAST_ROUND_TRIPS_A_REQUEST * link->round_trip * link->speed;
    double size = MAX(left, least) / link->requests;
    return (RequestShape){gap, (guint32)CLAMP(size, LEAST_SIZE, REQUEST_MAX_SIZE)};
}
