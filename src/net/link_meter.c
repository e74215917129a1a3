#include "net/link_meter.h"

/* Less than either says more about buffers than about the link. */
#define SAMPLE_LEAST_BYTES 65536.0
#define SAMPLE_LEAST_SECONDS 0.25
#define MEMORY_SECONDS 3.0

void link_meter_init(LinkMeter *meter)
{
    *meter = (LinkMeter){0};
    g_mutex_init(&meter->mutex);
}

void link_meter_clear(LinkMeter *meter)
{
    g_mutex_clear(&meter->mutex);
}

void link_meter_add(LinkMeter *meter, guint64 bytes, gint64 waited, gint64 now)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&meter->mutex);
    gint64 uncounted = MIN(waited, now - meter->counted_until);
    double seconds = (double)MAX(uncounted, 1) / G_USEC_PER_SEC;
    double weight = MEMORY_SECONDS / (MEMORY_SECONDS + seconds);
    meter->bytes = meter->bytes * weight + (double)bytes;
    meter->seconds = meter->seconds * weight + seconds;
    meter->counted_until = MAX(meter->counted_until, now);
}

double link_meter_read(LinkMeter *meter)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&meter->mutex);
    gboolean enough = meter->bytes >= SAMPLE_LEAST_BYTES || meter->seconds >= SAMPLE_LEAST_SECONDS;
    return enough ? meter->bytes / meter->seconds : 0;
}
