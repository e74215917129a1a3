#include "fetch/request_shape.h"

#define ASSUMED_SPEED 2e6     /* until it is measured; low, so that a wrong guess wastes little */
#define TOLERATED_SECONDS 0.5 /* of round trips, before bytes are spent on them */
#define LEAST_SIZE (256u << 10)
#define LEAST_ROUND_TRIPS_A_REQUEST 4

/*
 * Round trips overlap with the bytes of other requests, so a download takes about as long as the
 * slower of the two: the cube root of the sum of their cubes. Gaps are read, the shortest first,
 * while that shortens it. One that takes longer than the request that it saves is never read.
 */
RequestShape request_shape(const SourceLink *link, const Backlog *backlog)
{
    RequestShape shape = {REQUEST_LEAST_GAP, REQUEST_MAX_SIZE};
    if (!link->round_trip)
        return shape;

    double speed = link->speed ? link->speed : ASSUMED_SPEED;
    double request_seconds = link->round_trip / link->requests;
    guint64 bytes = backlog->bytes;
    guint requests = backlog->runs;
    for (guint i = 0; !link->thrifty && i < backlog->gap_count; i++) {
        guint32 gap = backlog->gaps[i];
        double waiting = requests * request_seconds;
        double share = MIN(1, waiting * speed / (double)bytes);
        if (requests <= link->requests || waiting <= TOLERATED_SECONDS ||
            gap / speed > request_seconds * share * share)
            break;
        shape.gap = MAX(shape.gap, gap);
        bytes += gap;
        requests--;
    }

    /* Requests shrink towards the end, so that they neither end together nor leave one alone. */
    double left = (double)bytes * (double)backlog->left / (double)backlog->bytes;
    double least = MAX(LEAST_ROUND_TRIPS_A_REQUEST * request_seconds * speed, LEAST_SIZE);
    shape.size = (guint32)MIN(MAX(left / link->requests, least), REQUEST_MAX_SIZE);
    return shape;
}
