/*
 * The speed of a link that several transfers share: their bytes, over the time in which any of them
 * was waiting for more of its body. Waits for an answer do not count, and nor does the time that a
 * reader spends on what it got. The last few seconds weigh most. Any thread may use it.
 */
#pragma once

#include <glib.h>

/* From this round trip on, a link is distant: requests cost more than their bytes. */
#define LINK_DISTANT_MICROSECONDS (25 * G_TIME_SPAN_MILLISECOND)

/* Requests at once: few enough for a slow link or a small host, and the most on a distant link. */
#define LINK_USUAL_REQUESTS 4
#define LINK_MAX_REQUESTS 16

/* What the fetches so far, and those that still run, have shown of the way to the best mirror. */
typedef struct {
    double speed;      /* bytes a second, at most the speed limit; 0 until enough has come */
    double round_trip; /* seconds from a request to its answer; 0 before the first */
    gboolean nearby;   /* a folder, or this machine or a private address that answers soon */
    gboolean distant;  /* its round trip is long, and it has shown that it serves ranges */
    gboolean crowded;  /* it has lately turned away one of more than the usual requests */
} LinkQuality;

typedef struct {
    GMutex mutex;
    gint64 counted_until;
    double bytes, seconds;
} LinkMeter;

void link_meter_init(LinkMeter *meter);
void link_meter_clear(LinkMeter *meter);
/* For `bytes` that came at `now`, after their transfer had waited `waited` microseconds. */
void link_meter_add(LinkMeter *meter, guint64 bytes, gint64 waited, gint64 now);
/* Bytes a second; 0 until enough has come. */
double link_meter_read(LinkMeter *meter);
