/*
 * Decides how many fetches of pieces run at once. Threads wait here, and go in the order they came.
 *
 *   request_gate_enter -> the fetch -> request_gate_leave
 *
 * A distant link gets more than the usual number: while it is fast enough to feed them or they are
 * small, while their buffers fit, and unless the mirror has lately turned one away.
 */
#pragma once

#include "base/progress.h"
#include "net/link_meter.h"

typedef struct {
    guint64 bytes;  /* of the range */
    guint64 buffer; /* the memory for its largest piece */
} RequestLoad;

typedef LinkQuality (*GateLink)(gpointer user);

typedef struct {
    GateLink link;
    gpointer user;

    GMutex mutex; /* guards all that follows */
    GCond changed;
    GQueue waiting;
    guint running;
    RequestLoad load; /* of those together */
} RequestGate;

void request_gate_init(RequestGate *gate, GateLink link, gpointer user);
void request_gate_clear(RequestGate *gate);

/* Whether one more may start beside `running` others. `load` is that of them all. */
gboolean request_gate_has_room(const LinkQuality *link, guint running, RequestLoad load);

/* Fails on a cancel, and with the error of a fetch that found the network dead meanwhile. */
MUST_CHECK gboolean request_gate_enter(RequestGate *gate, RequestLoad load, Progress *progress,
                                       GError **error);
/* `failure` is the fetch's error, or NULL. */
void request_gate_leave(RequestGate *gate, RequestLoad load, const GError *failure);
guint request_gate_running(RequestGate *gate);
