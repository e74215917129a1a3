/* One speed limit for many threads. */
#pragma once

#include "base/progress.h"

typedef struct {
    GMutex mutex;
    guint64 per_second; /* 0 for no limit */
    double allowance;   /* bytes that may pass now; below zero, a debt */
    gint64 filled_at;
} Throttle;

void throttle_init(Throttle *throttle);
void throttle_clear(Throttle *throttle);
void throttle_set(Throttle *throttle, guint64 per_second);
guint64 throttle_get(Throttle *throttle);
/* Waits until `bytes` more may pass. Only a cancel makes it fail. */
MUST_CHECK gboolean throttle_pass(Throttle *throttle, gsize bytes, Progress *progress,
                                  GError **error);
