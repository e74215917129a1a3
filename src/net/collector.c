#include "net/collector.h"

#include <string.h>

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
    return (Collector){fetch, progress, g_malloc(largest)};
}

void collector_end(Collector *collector)
{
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
}

static Fault *reject_piece(Collector *collector, const char *source)
{
    gboolean excuse = collector->first_source != source && !collector->excused;
    collector->excused |= excuse;
    collector_distrust(collector);
    return fault_new(excuse ? FAULT_DOUBT : FAULT_WRONG, NULL, _("%s sent damaged data."), source);
}

static Fault *finish_piece(Collector *collector, const char *source, const guint8 *data)
{
    const PieceFetch *fetch = collector->fetch;
    const Piece *piece = &fetch->pieces[collector->index];
    Digest hash = digest_of(data, piece->size);
    if (!digest_equal(&hash, &piece->hash))
        return reject_piece(collector, source);

    g_autoptr(GError) error = NULL;
    if (!fetch->deliver(fetch->user, collector->index, data, &error))
        return fault_from_error(FAULT_FATAL, error);
    collector->index++;
    collector->filled = 0;
    collector->excused = FALSE;
    return NULL;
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
    if (collector->filled < piece_size)
        return NULL;
    return finish_piece(collector, source, whole ? data : collector->buffer);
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
