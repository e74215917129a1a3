#include "net/throttle.h"

#define BURST_SECONDS 0.1
#define LONGEST_NAP_MS 50 /* so that a new limit is felt at once */

void throttle_init(Throttle *throttle)
{
    *throttle = (Throttle){0};
    g_mutex_init(&throttle->mutex);
}

void throttle_clear(Throttle *throttle)
{
    g_mutex_clear(&throttle->mutex);
}

void throttle_set(Throttle *throttle, guint64 per_second)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&throttle->mutex);
    throttle->per_second = per_second;
    throttle->allowance = 0;
    throttle->filled_at = g_get_monotonic_time();
}

guint64 throttle_get(Throttle *throttle)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&throttle->mutex);
    return throttle->per_second;
}

/* 0 when the bytes have passed; else the milliseconds to sleep before asking again. */
static gint64 try_to_pass(Throttle *throttle, gsize bytes)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&throttle->mutex);
    if (!throttle->per_second)
        return 0;
    double rate = (double)throttle->per_second;
    gint64 now = g_get_monotonic_time();
    double earned = rate * (double)(now - throttle->filled_at) / G_USEC_PER_SEC;
    throttle->allowance = MIN(throttle->allowance + earned, rate * BURST_SECONDS);
    throttle->filled_at = now;
    if (throttle->allowance < 0)
        return (gint64)MIN(1 - throttle->allowance * 1000 / rate, LONGEST_NAP_MS);
    throttle->allowance -= (double)bytes;
    return 0;
}

gboolean throttle_pass(Throttle *throttle, gsize bytes, Progress *progress, GError **error)
{
    for (gint64 nap; (nap = try_to_pass(throttle, bytes)) > 0;) {
        if (!progress_sleep(progress, nap, error))
            return FALSE;
    }
    return progress_check(progress, error);
}
