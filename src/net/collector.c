#include "net/collector.h"

#include <string.h>

/* A piece that arrives sooner than this is not worth writing twice, so a fast link spools none. */
#define SPOOL_AFTER_MICROSECONDS (50 * G_TIME_SPAN_MILLISECOND)
#define SPOOL_STEP (64u << 10)
#define SPOOL_LEAST_KEPT (16u << 10)

static const char SPOOL_SOURCE[] = "spool";

Collector collector_begin(const PieceFetch *fetch, Progress *progress)
{
    gsize largest = 0;
    guint64 end = 0;
    for (guint i = 0; i < fetch->count; i++) {
        const Piece *piece = &fetch->pieces[i];
        g_assert(piece->size > 0 && piece->offset >= end);
        largest = MAX(largest, piece->size);
        end = (guint64)piece->offset + piece->size;
    }
    return (Collector){fetch, progress, g_malloc(largest), largest, .spool = {fetch->spool}};
}

void collector_end(Collector *collector)
{
    if (collector->filled >= SPOOL_LEAST_KEPT)
        spool_save(&collector->spool, collector->buffer, collector->filled);
    spool_close(&collector->spool);
    g_free(collector->buffer);
}

gboolean collector_is_complete(const Collector *collector)
{
    return collector->index == collector->fetch->count;
}

guint64 collector_end_offset(const Collector *collector)
{
    const Piece *last = &collector->fetch->pieces[collector->fetch->count - 1];
    return (guint64)last->offset + last->size;
}

guint64 collector_wanted(const Collector *collector)
{
    if (collector_is_complete(collector))
        return collector_end_offset(collector);
    return (guint64)collector->fetch->pieces[collector->index].offset + collector->filled;
}

void collector_distrust(Collector *collector)
{
    collector->filled = 0;
    spool_discard(&collector->spool);
}

static gboolean is_slow_to_come(const Collector *collector)
{
    return g_get_monotonic_time() - collector->begun_at >= SPOOL_AFTER_MICROSECONDS;
}

void collector_save(Collector *collector)
{
    if (collector->filled >= collector->spool.saved + SPOOL_STEP && is_slow_to_come(collector))
        spool_save(&collector->spool, collector->buffer, collector->filled);
}

static Fault *reject_piece(Collector *collector, const char *source)
{
    gboolean excuse = collector->first_source != source && !collector->excused;
    collector->excused |= excuse;
    collector_distrust(collector);
    return fault_new(excuse ? FAULT_DOUBT : FAULT_WRONG, NULL,
                     _("The server %s sent damaged data."), source);
}

static gboolean is_right(const Collector *collector, const guint8 *data)
{
    const Piece *piece = &collector->fetch->pieces[collector->index];
    Digest hash = digest_of(data, piece->size);
    return digest_equal(&hash, &piece->hash);
}

/* The piece stays in the spool while `deliver` works on it, which may take seconds. */
static Fault *deliver_piece(Collector *collector, const guint8 *data)
{
    const PieceFetch *fetch = collector->fetch;
    Spool *spool = &collector->spool;
    guint size = fetch->pieces[collector->index].size;
    gboolean worth_saving = size >= SPOOL_LEAST_KEPT;
    if (spool->saved || (worth_saving && fetch->stays))
        spool_save(spool, data, size);

    g_autoptr(GError) error = NULL;
    gboolean delivered = fetch->deliver(fetch->user, collector->index, data, &error);
    if (fail_is(error, FAIL_CANCELLED) && worth_saving)
        spool_save(spool, data, size);
    else if (!delivered || !fetch->stays)
        spool_discard(spool);
    spool_close(spool);
    collector->filled = 0;
    if (!delivered)
        return fault_from_error(FAULT_FATAL, error);
    collector->index++;
    collector->excused = FALSE;
    return NULL;
}

Fault *collector_resume(Collector *collector)
{
    while (!collector_is_complete(collector)) {
        const Piece *piece = &collector->fetch->pieces[collector->index];
        collector->begun_at = g_get_monotonic_time();
        collector->first_source = SPOOL_SOURCE;
        collector->filled = spool_open(&collector->spool, piece, collector->buffer);
        if (collector->filled == piece->size && !is_right(collector, collector->buffer))
            collector_distrust(collector);
        if (!collector->filled)
            return NULL;
        collector->furthest = collector_wanted(collector);
        if (collector->fetch->add_progress)
            progress_add_earlier(collector->progress, collector->filled);
        if (collector->filled < piece->size)
            return NULL;
        Fault *fault = deliver_piece(collector, collector->buffer);
        if (fault)
            return fault;
    }
    return NULL;
}

static Fault *finish_piece(Collector *collector, const char *source, const guint8 *data)
{
    if (!is_right(collector, data))
        return reject_piece(collector, source);
    Fault *fault = deliver_piece(collector, data);
    return fault ? fault : collector_resume(collector);
}

/* `data` starts at the wanted byte, and does not pass the end of its piece. */
static Fault *fill_piece(Collector *collector, const char *source, const guint8 *data, guint size)
{
    guint piece_size = collector->fetch->pieces[collector->index].size;
    gboolean whole = size == piece_size;
    if (collector->filled == 0)
        collector->first_source = source;
    if (!whole)
        memcpy(collector->buffer + collector->filled, data, size);
    collector->filled += size;

    guint64 before = MAX(collector->furthest, collector_wanted(collector) - size);
    collector->furthest = MAX(before, collector_wanted(collector));
    if (collector->fetch->add_progress)
        progress_add(collector->progress, collector->furthest - before);
    if (collector->filled == piece_size)
        return finish_piece(collector, source, whole ? data : collector->buffer);
    collector_save(collector);
    return NULL;
}

Fault *collector_add(Collector *collector, const char *source, guint64 offset, const guint8 *data,
                     gsize size)
{
    guint64 end = offset + size;
    while (!collector_is_complete(collector) && collector_wanted(collector) < end) {
        guint64 wanted = collector_wanted(collector);
        g_assert(wanted >= offset);
        guint lacking = collector->fetch->pieces[collector->index].size - collector->filled;
        Fault *fault = fill_piece(collector, source, data + (wanted - offset),
                                  (guint)MIN(lacking, end - wanted));
        if (fault)
            return fault;
    }
    return NULL;
}
