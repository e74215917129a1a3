#include "net/request_gate.h"

#include "base/parallel.h"

/* A connection with a smaller share of the link would make its mirror look slow. */
#define LEAST_BYTES_A_ROUND_TRIP (32u << 10)
#define SMALL_REQUESTS_BYTES (512u << 10) /* even a slow link soon carries this */
#define MAX_BUFFER_BYTES (10u << 20)
#define LOOK_AGAIN_MICROSECONDS (20 * G_TIME_SPAN_MILLISECOND) /* for a cancel or a new speed */

typedef struct {
    GError *failure;
} GateWaiter;

void request_gate_init(RequestGate *gate, GateLink link, gpointer user)
{
    *gate = (RequestGate){link, user};
    g_mutex_init(&gate->mutex);
    g_cond_init(&gate->changed);
}

void request_gate_clear(RequestGate *gate)
{
    g_cond_clear(&gate->changed);
    g_mutex_clear(&gate->mutex);
}

gboolean request_gate_has_room(const LinkQuality *link, guint running, RequestLoad load)
{
    if (link->crowded)
        return running < LINK_USUAL_REQUESTS;
    /* A fetch also unpacks what it gets, so this many keep every core and the link busy. */
    if (running < MAX(LINK_USUAL_REQUESTS, parallel_cores() + 2))
        return TRUE;
    double fed = link->speed * MIN(link->round_trip, 1) / LEAST_BYTES_A_ROUND_TRIP;
    return link->distant && running < LINK_MAX_REQUESTS && load.buffer <= MAX_BUFFER_BYTES &&
           (running + 1 <= fed || load.bytes <= SMALL_REQUESTS_BYTES);
}

gboolean request_gate_enter(RequestGate *gate, RequestLoad load, Progress *progress, GError **error)
{
    GateWaiter waiter = {0};
    LinkQuality link = gate->link(gate->user);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->mutex);
    g_queue_push_tail(&gate->waiting, &waiter);
    while (!waiter.failure && progress_check(progress, &waiter.failure)) {
        RequestLoad all = {gate->load.bytes + load.bytes, gate->load.buffer + load.buffer};
        if (g_queue_peek_head(&gate->waiting) == &waiter &&
            request_gate_has_room(&link, gate->running, all)) {
            gate->running++;
            gate->load = all;
            break;
        }
        g_cond_wait_until(&gate->changed, &gate->mutex,
                          g_get_monotonic_time() + LOOK_AGAIN_MICROSECONDS);
        link = gate->link(gate->user);
    }
    g_queue_remove(&gate->waiting, &waiter);
    g_cond_broadcast(&gate->changed);
    return !waiter.failure || fail_with(error, &waiter.failure);
}

void request_gate_leave(RequestGate *gate, RequestLoad load, const GError *failure)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->mutex);
    gate->running--;
    gate->load.bytes -= load.bytes;
    gate->load.buffer -= load.buffer;
    /* Else those that wait would each go through all the retries again. */
    for (GList *link = gate->waiting.head; link && fail_is(failure, FAIL_NETWORK);
         link = link->next) {
        GateWaiter *waiter = link->data;
        if (!waiter->failure)
            waiter->failure = g_error_copy(failure);
    }
    g_cond_broadcast(&gate->changed);
}

guint request_gate_running(RequestGate *gate)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->mutex);
    return gate->running;
}
