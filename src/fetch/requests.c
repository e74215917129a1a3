#include "fetch/requests.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "fetch/request_shape.h"
#include "format/names.h"
#include "net/link_meter.h"

#define NO_GAP G_MAXUINT32 /* between pieces that cannot share a request */

static guint32 gap_between(const Piece *last, const Piece *next)
{
    guint64 end = (guint64)last->offset + last->size;
    return digest_equal(&last->object, &next->object) && next->offset >= end
               ? (guint32)(next->offset - end)
               : NO_GAP;
}

gboolean repo_pieces_are_near(const Piece *last, const Piece *next)
{
    return gap_between(last, next) <= REQUEST_LEAST_GAP;
}

typedef struct {
    SourceDeliver deliver;
    gpointer user;
    guint first;
} PieceRun;

static gboolean deliver_from_run(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PieceRun *run = user;
    return run->deliver(run->user, run->first + index, data, error);
}

gboolean repo_read_run(const RepoSource *source, const Piece *pieces, guint first, guint count,
                       SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    g_autofree char *path = path_of_object(&pieces[first].object);
    return source->fetch(source->self, path, pieces + first, count, deliver_from_run,
                         &(PieceRun){deliver, user, first}, progress, error);
}

gboolean repo_read_pieces(const RepoSource *source, const Piece *pieces, guint count,
                          SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    for (guint first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && repo_pieces_are_near(&pieces[end - 1], &pieces[end]))
            end++;
        if (!repo_read_run(source, pieces, first, end - first, deliver, user, progress, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    guint first, end;
} PieceSpan;

typedef struct {
    const RepoSource *source;
    const Piece *pieces;
    const guint64 *ranks;
    guint count;
    RequestJob job;
    gpointer user;

    GMutex mutex; /* guards all that follows */
    Backlog backlog;
    GArray *runs; /* PieceSpan, in the order to start them */
    guint run;    /* all before it are taken */
    guint8 *taken;
} Requests;

static guint32 gap_before(const Requests *requests, guint index)
{
    return gap_between(&requests->pieces[index - 1], &requests->pieces[index]);
}

static gboolean is_within(const Requests *requests, guint first, guint last, guint32 size)
{
    return requests->pieces[last].offset - requests->pieces[first].offset < size;
}

static int compare_ranks(gconstpointer a, gconstpointer b, gpointer user)
{
    const guint64 *ranks = user;
    guint64 one = ranks[((const PieceSpan *)a)->first],
            other = ranks[((const PieceSpan *)b)->first];
    return COMPARE(one, other);
}

static int compare_gaps(gconstpointer a, gconstpointer b)
{
    guint32 one = *(const guint32 *)a, other = *(const guint32 *)b;
    return COMPARE(one, other);
}

static void find_runs(Requests *requests, GArray *gaps)
{
    PieceSpan *run = NULL;
    for (guint i = 0; i < requests->count; i++) {
        guint32 gap = i ? gap_before(requests, i) : NO_GAP;
        if (gap > REQUEST_LEAST_GAP && gap != NO_GAP)
            g_array_append_val(gaps, gap);
        if (!run || gap > REQUEST_LEAST_GAP ||
            !is_within(requests, run->first, i, REQUEST_MAX_SIZE)) {
            g_array_append_vals(requests->runs, &(PieceSpan){.first = i}, 1);
            run = &g_array_index(requests->runs, PieceSpan, requests->runs->len - 1);
        }
        run->end = i + 1;
        requests->backlog.bytes += requests->pieces[i].size;
    }
    if (requests->ranks)
        g_array_sort_with_data(requests->runs, compare_ranks, (gpointer)requests->ranks);
    g_array_sort(gaps, compare_gaps);
    guint64 bytes = requests->backlog.bytes;
    requests->backlog =
        (Backlog){bytes, bytes, requests->runs->len, (const guint32 *)gaps->data, gaps->len};
}

/* The first piece that is not taken, of which there is one. */
static guint next_piece(Requests *requests)
{
    for (;; requests->run++) {
        PieceSpan *run = &g_array_index(requests->runs, PieceSpan, requests->run);
        for (; run->first < run->end; run->first++)
            if (!requests->taken[run->first])
                return run->first;
    }
}

static PieceSpan take_request(Requests *requests, const RequestShape *shape)
{
    guint first = next_piece(requests), end = first + 1;
    while (end < requests->count && !requests->taken[end] &&
           gap_before(requests, end) <= shape->gap && is_within(requests, first, end, shape->size))
        end++;
    while (first > 0 && !requests->taken[first - 1] && gap_before(requests, first) <= shape->gap &&
           is_within(requests, first - 1, end - 1, shape->size))
        first--;
    for (guint i = first; i < end; i++) {
        guint32 gap = i > first ? gap_before(requests, i) : 0;
        requests->backlog.bridged += gap > REQUEST_LEAST_GAP ? gap : 0;
        requests->taken[i] = TRUE;
        requests->backlog.left -= requests->pieces[i].size;
    }
    return (PieceSpan){first, end};
}

/* Each request is shaped only when a thread is free for it, by what is known of the link then. */
static gboolean run_next(gpointer user, gsize index, guint worker, GError **error)
{
    Requests *requests = user;
    PieceSpan span = {0};
    g_mutex_lock(&requests->mutex);
    if (requests->backlog.left) {
        SourceLink link = source_link(requests->source);
        RequestShape shape = request_shape(&link, &requests->backlog);
        span = take_request(requests, &shape);
    }
    g_mutex_unlock(&requests->mutex);
    return !span.end || requests->job(requests->user, span.first, span.end - span.first, error);
}

gboolean requests_run(const RepoSource *source, const Piece *pieces, const guint64 *ranks,
                      guint count, RequestJob job, gpointer user, Progress *progress,
                      GError **error)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(PieceSpan));
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *taken = g_malloc0(count);
    Requests requests = {source, pieces, ranks, count, job, user, .runs = runs, .taken = taken};
    find_runs(&requests, gaps);
    guint threads = source_link(source).round_trip
                        ? LINK_MAX_REQUESTS
                        : MIN(runs->len, MAX(LINK_USUAL_REQUESTS, parallel_cores()));
    g_mutex_init(&requests.mutex);
    /* No more requests are needed than there are pieces, and the spare turns do nothing. */
    gboolean done = parallel_run(count, threads, run_next, &requests, progress, error);
    g_mutex_clear(&requests.mutex);
    return done;
}

typedef struct {
    const RepoSource *source;
    const Piece *pieces;
    SourceDeliver deliver;
    gpointer user;
    Progress *progress;
} PieceReading;

static gboolean read_some(gpointer user, guint first, guint count, GError **error)
{
    const PieceReading *reading = user;
    return repo_read_run(reading->source, reading->pieces, first, count, reading->deliver,
                         reading->user, reading->progress, error);
}

gboolean requests_read(const RepoSource *source, const Piece *pieces, guint count,
                       SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    return requests_run(source, pieces, NULL, count, read_some,
                        &(PieceReading){source, pieces, deliver, user, progress}, progress, error);
}
