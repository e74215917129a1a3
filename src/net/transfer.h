/*
 * One HTTP exchange, watched for stalls.
 *
 *   transfer_group_new -> transfer_start... -> transfer_group_step until `done` -> transfer_free...
 * -> transfer_group_free
 *
 * A transfer group belongs to one thread, and may run several transfers side by side.
 */
#pragma once

#include "net/fault.h"
#include "net/http.h"
#include "net/link_meter.h"

typedef struct TransferGroup TransferGroup;

TransferGroup *transfer_group_new(Http *http, Progress *progress);
void transfer_group_free(TransferGroup *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TransferGroup, transfer_group_free)

/* Moves every transfer on, waiting 50 ms at most for something to happen. FALSE if nothing did. */
gboolean transfer_group_step(TransferGroup *group);
/* Ends that wait, from any thread. The group must have started a transfer. */
void transfer_group_wake(TransferGroup *group);

/* The server's headers. */
typedef struct {
    guint status;       /* 0 until they have come */
    gint64 length;      /* or -1 */
    gint64 range_start; /* from Content-Range, or -1 */
    gint64 date;        /* the server's clock now, even when a cache answers; or 0 */
    gint64 age;         /* the seconds that a cache has held the answer */
    gint64 retry_after;
    char *etag;
    char *cache_control; /* all such headers, joined by commas; or NULL */
    gboolean is_web_page;
    gboolean is_encoded;   /* it has a Content-Encoding */
    gboolean is_versioned; /* it comes from a bucket that keeps versions */
} Answer;

/* Tells when `quota` bytes have not come in `span` microseconds of waiting. */
typedef struct {
    guint64 quota;
    gint64 span;
    guint64 bytes_at_mark;
    gint64 waited_at_mark;
} Pace;

typedef struct Transfer Transfer;

/* Takes the next bytes of the body. FALSE stops the transfer, with no fault of its own. */
typedef gboolean (*TransferSink)(gpointer user, const Answer *answer, const guint8 *data,
                                 gsize size);

typedef struct {
    HttpRequest request; /* its `limit` is the sink's business */
    gboolean follow_redirects;
    gboolean decode; /* undoes a Content-Encoding, and fails on one that it does not know */
    gboolean speed_limited;
    /* Falling behind it ends the transfer. Each step of connecting starts its span again. */
    Pace stall;
    TransferSink sink;
    gpointer user;
    LinkMeter *meter; /* or NULL */
} TransferOrder;

struct Transfer {
    Answer answer;
    gboolean done;
    Fault *fault;      /* when done: why the exchange broke, or NULL. A status is no fault. */
    guint64 moved;     /* bytes of bodies, either way */
    gint64 waited;     /* microseconds spent outside the sink and the speed limit */
    gint64 round_trip; /* microseconds from the request to the answer */
};

/* Of the order, only the request's body must last. The transfer may be done at once. */
Transfer *transfer_start(TransferGroup *group, const TransferOrder *order);
/* Stops it if need be, at the cost of its connection. */
void transfer_free(Transfer *transfer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transfer, transfer_free)

/* Whether it has connected, so that the server may have seen the request. */
gboolean transfer_was_sent(const Transfer *transfer);

/* When it has fallen behind, starts the next span and gives the speed of the last; else -1. */
double pace_shortfall(Pace *pace, const Transfer *transfer);
