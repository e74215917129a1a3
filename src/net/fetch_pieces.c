#include "net/fetch_pieces.h"

#include "net/collector.h"
#include "net/failover.h"
#include "net/file_mirror.h"
#include "net/http_private.h"

#define ERROR_PAGE_MAX_SIZE 16384 /* reading a short one to its end keeps the connection */
#define RANGE_FAILURES_BELIEVED 2 /* one may be chance, and whole objects are large */
#define FOLDER_READ_SIZE (256u << 10)

/* Bytes that must come in each span of waiting, lest the mirror count as stalled or as slow. */
#define STALL_QUOTA 1024
#define QUICK_STALL_QUOTA (16u << 10)
#define SLOW_QUOTA (128u << 10)

/*
 * A try that broke off is forgiven when it brought this much, or at least a little at a fair
 * speed. One that brings 16 KB and then stalls is not, or the download would crawl for ever.
 */
#define FRUITFUL_BYTES (64u << 10)
#define FRUITFUL_LEAST_BYTES 512
#define FRUITFUL_SPEED 8192

typedef struct {
    Failover *failover;
    Attempt *attempt;
    Collector *collector;
    gboolean ranged;
    guint64 asked_from;

    gboolean located;
    guint64 offset; /* in the object, of the next byte to arrive */
    gsize error_page_size;
    Answer answer; /* without its strings */
    gint64 waited;
    Fault *fault;
    gboolean crowded_out; /* the fault may come from too many connections */
} RangeRead;

static guint64 bytes_gained(const RangeRead *reading)
{
    return MAX(collector_wanted(reading->collector), reading->asked_from) - reading->asked_from;
}

static gboolean was_fruitful(const RangeRead *reading)
{
    guint64 gained = bytes_gained(reading);
    return gained >= FRUITFUL_BYTES ||
           (reading->fault->kind != FAULT_STALLED && gained >= FRUITFUL_LEAST_BYTES &&
            gained * G_USEC_PER_SEC >= FRUITFUL_SPEED * (guint64)reading->waited);
}

static const char *server_of(const RangeRead *reading)
{
    return reading->attempt->mirror->label;
}

static Fault *wrong_range(const RangeRead *reading)
{
    return fault_new(FAULT_WRONG, NULL, _("The server %s sent damaged data."), server_of(reading));
}

/* Where in the object the body starts. Where the server does not say, the hashes test a guess. */
static guint64 body_offset(const RangeRead *reading, const Answer *answer)
{
    if (answer->range_start >= 0)
        return (guint64)answer->range_start;
    guint64 end = collector_end_offset(reading->collector);
    if (reading->ranged && answer->status == 206)
        return reading->asked_from;
    /* A whole object cannot be shorter than its last piece's end. */
    if (reading->ranged && answer->length == (gint64)(end - reading->asked_from))
        return reading->asked_from;
    return 0;
}

static gboolean is_success(guint status)
{
    return status_is_whole(status) || status == 206;
}

static gboolean take_bytes(gpointer user, const Answer *answer, const guint8 *data, gsize size)
{
    RangeRead *reading = user;
    if (!is_success(answer->status)) {
        reading->error_page_size += size;
        return reading->error_page_size <= ERROR_PAGE_MAX_SIZE;
    }
    if (!reading->located) {
        reading->located = TRUE;
        reading->offset = body_offset(reading, answer);
        if (reading->offset > reading->asked_from) {
            reading->fault = wrong_range(reading);
            return FALSE;
        }
    }
    reading->fault =
        collector_add(reading->collector, server_of(reading), reading->offset, data, size);
    reading->offset += size;
    /* An answer that ends with the last piece is let finish, which keeps its connection. */
    return !reading->fault && reading->offset <= collector_end_offset(reading->collector);
}

static Transfer *start_transfer(RangeRead *reading, TransferGroup *group)
{
    Failover *failover = reading->failover;
    RequestMode mode = failover_mode(failover, reading->attempt);
    reading->ranged = mode != REQUEST_WHOLE &&
                      mirrors_inspect(failover->mirrors, reading->attempt->mirror).range_failures <
                          RANGE_FAILURES_BELIEVED;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *url =
        failover_url(reading->attempt->mirror, mode, reading->collector->fetch->path, builder);
    g_autofree char *range =
        g_strdup_printf("Range: bytes=%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT,
                        reading->asked_from, collector_end_offset(reading->collector) - 1);
    if (reading->ranged)
        g_strv_builder_add(builder, range);
    g_auto(GStrv) headers = g_strv_builder_end(builder);

    TransferOrder order = {
        .request = {.url = url, .headers = (const char *const *)headers},
        .follow_redirects = TRUE,
        .decode = mode == REQUEST_WHOLE,
        .speed_limited = TRUE,
        .stall = {STALL_QUOTA, mirrors_stall_span(failover->mirrors)},
        .sink = take_bytes,
        .user = reading,
        .meter = &failover->mirrors->meter,
    };
    gint64 left = mirrors_time_left(failover->mirrors);
    if (left != G_MAXINT64)
        order.stall = (Pace){QUICK_STALL_QUOTA, failover_has_next(failover) ? left / 2 : left};
    return transfer_start(group, &order);
}

/* Runs the transfer until it ends, all pieces have come, or another mirror promises more. */
static void watch_transfer(RangeRead *reading, TransferGroup *group, Transfer *transfer)
{
    Mirrors *mirrors = reading->failover->mirrors;
    Mirror *mirror = reading->attempt->mirror;
    Pace fair = {SLOW_QUOTA, mirrors->stall_span};
    gboolean flowing = FALSE;
    while (!transfer->done && !collector_is_complete(reading->collector)) {
        transfer_group_step(group);
        collector_save(reading->collector);
        if (!flowing && bytes_gained(reading) >= FRUITFUL_BYTES) {
            flowing = TRUE;
            retry_reset(&mirrors->retry, reading->failover->progress);
        }
        double speed = transfer->done ? -1 : pace_shortfall(&fair, transfer);
        if (speed >= 0 && mirrors_have_faster(mirrors, mirror, speed) &&
            failover_has_next(reading->failover)) {
            mirrors_demote(mirrors, mirror, HEALTH_SLOW, speed);
            reading->fault =
                fault_new(FAULT_SLOW, NULL, _("The server %s is too slow."), mirror->label);
            return;
        }
    }
}

/* For a transfer that ended before the last piece. */
static Fault *shortfall_fault(const RangeRead *reading, Transfer *transfer)
{
    const Answer *answer = &transfer->answer;
    if (transfer->fault)
        return g_steal_pointer(&transfer->fault);
    /* The ways in which servers refuse a range as such. */
    if (answer->status == 416 ||
        (reading->ranged && (answer->status == 400 || answer->status == 501)))
        return wrong_range(reading);
    if (!is_success(answer->status))
        return fault_of_status(server_of(reading), answer->status, answer->retry_after);
    /* A server may cap its ranges; and without a length, an early close looks like the end. */
    if (bytes_gained(reading) >= FRUITFUL_LEAST_BYTES &&
        (answer->status == 206 || answer->length < 0))
        return fault_of_broken_connection(server_of(reading));
    return wrong_range(reading);
}

/* Hosts turn connections away with any status, a reset or silence. */
static gboolean was_turned_away(const RangeRead *reading)
{
    return reading->fault && reading->fault->kind != FAULT_FATAL &&
           !is_success(reading->answer.status);
}

static void try_server(RangeRead *reading)
{
    Mirrors *mirrors = reading->failover->mirrors;
    Mirror *mirror = reading->attempt->mirror;
    g_autoptr(TransferGroup) group = transfer_group_new(mirrors->http, reading->failover->progress);
    gint64 left = mirrors_time_left(mirrors);
    Transfer *transfer = start_transfer(reading, group);
    watch_transfer(reading, group, transfer);
    if (!reading->fault && !collector_is_complete(reading->collector))
        reading->fault = shortfall_fault(reading, transfer);

    reading->answer = transfer->answer;
    reading->answer.etag = reading->answer.cache_control = NULL;
    reading->waited = transfer->waited;
    mirrors_end_transfer(mirrors, mirror, transfer);
    reading->crowded_out = was_turned_away(reading) &&
                           mirrors_blame_crowd(mirrors, mirror, reading->attempt->began_at);
    if (reading->fault && (reading->fault->kind == FAULT_STALLED || !was_fruitful(reading)))
        mirrors_leave_time(mirrors, left - reading->waited);
}

static Fault *read_folder(RangeRead *reading)
{
    Collector *collector = reading->collector;
    Progress *progress = reading->failover->progress;
    Throttle *throttle = http_throttle(reading->failover->mirrors->http);
    const char *folder = reading->attempt->mirror->folder;
    Fault *fault = NULL;
    g_autoptr(File) file = file_mirror_open(folder, collector->fetch->path, progress, &fault);
    g_autofree guint8 *buffer = g_malloc(FOLDER_READ_SIZE);
    while (!fault && !collector_is_complete(collector)) {
        guint64 offset = collector_wanted(collector);
        gsize size = (gsize)MIN(collector_end_offset(collector) - offset, FOLDER_READ_SIZE);
        g_autoptr(GError) cancel = NULL;
        if (!throttle_pass(throttle, size, progress, &cancel))
            return fault_from_error(FAULT_FATAL, cancel);
        gssize got = file_mirror_read(folder, file, offset, buffer, size, progress, &fault);
        if (got == 0)
            return wrong_range(reading);
        if (got > 0)
            fault = collector_add(collector, server_of(reading), offset, buffer, (gsize)got);
    }
    return fault;
}

/* A server that ignores or garbles ranges still works, but goes behind those that serve them. */
static gboolean shows_broken_ranges(const RangeRead *reading)
{
    const Fault *before = reading->attempt->fault;
    if (reading->attempt->mirror->folder)
        return FALSE;
    if (reading->ranged)
        return reading->asked_from > 0 && body_offset(reading, &reading->answer) == 0;
    return before && before->kind == FAULT_WRONG;
}

/* Takes the attempt's fault. */
static void learn_from_failure(RangeRead *reading, gboolean got_further)
{
    Failover *failover = reading->failover;
    Fault *fault = reading->fault;
    if (fault->kind == FAULT_WRONG) {
        /* A short sign-in page that added nothing to the piece casts no doubt on it. */
        if (!reading->answer.is_web_page || bytes_gained(reading))
            collector_distrust(reading->collector);
        /* Some servers call every unknown type HTML, so that counts only with wrong bytes. */
        if (reading->answer.status == 200 && reading->answer.is_web_page) {
            fault_free(fault);
            fault = reading->fault = fault_of_web_page(server_of(reading));
        }
    }
    failover_failed(failover, reading->attempt, fault, reading->answer.status);

    gboolean fruitful = fault_may_pass(fault) && was_fruitful(reading);
    if (fruitful || fault->kind == FAULT_SLOW || fault->kind == FAULT_DOUBT)
        failover_forgive(failover, reading->attempt);
    /* Bringing the same wrong bytes again and again must not keep a fetch alive. */
    if (fruitful && got_further)
        failover_advanced(failover);
}

/* Gives the fault only when it ends the whole fetch. */
static Fault *attempt_mirror(Failover *failover, Attempt *attempt, Collector *collector,
                             gboolean *crowded_out)
{
    const Collector before = *collector;
    RangeRead reading = {failover, attempt, collector, .asked_from = collector_wanted(collector)};
    if (attempt->mirror->folder)
        reading.fault = read_folder(&reading);
    else
        try_server(&reading);

    if (!reading.fault) {
        if (shows_broken_ranges(&reading))
            mirrors_count_range_failure(failover->mirrors, attempt->mirror);
        failover_succeeded(failover, attempt);
        return NULL;
    }
    if (reading.fault->kind == FAULT_FATAL)
        return reading.fault;
    /* A crowd is no fault of the mirror's, unless it falls silent or asks for a rest. */
    *crowded_out = reading.crowded_out;
    if (reading.crowded_out && reading.fault->kind != FAULT_STALLED &&
        !reading.fault->retry_after) {
        fault_free(reading.fault);
        attempt->spent = FALSE;
        return NULL;
    }
    /* Each piece gets its own tries, so scattered damage on the way does not add up. */
    if (collector->index > before.index)
        attempt->wrong_answers = 0;
    learn_from_failure(&reading, collector->furthest > before.furthest);
    return NULL;
}

/* Until the pieces have come, or the fetch is crowded out and must wait for its turn again. */
static gboolean take_turn(Failover *failover, Collector *collector, GError **error)
{
    g_autoptr(Fault) fatal = collector->filled ? NULL : collector_resume(collector);
    for (gboolean crowded_out = FALSE;
         !fatal && !crowded_out && !collector_is_complete(collector);) {
        Attempt *attempt = failover_next(failover);
        if (attempt)
            fatal = attempt_mirror(failover, attempt, collector, &crowded_out);
        else if (!failover_again(failover, FAIL_DAMAGED, error))
            return FALSE;
    }
    return !fatal || fault_raise(fatal, error);
}

gboolean mirrors_fetch_pieces(Mirrors *mirrors, const PieceFetch *fetch, Progress *progress,
                              GError **error)
{
    g_auto(Collector) collector = collector_begin(fetch, progress);
    g_auto(Failover) failover = failover_begin(mirrors, REQUEST_WHOLE, progress);
    while (!collector_is_complete(&collector)) {
        RequestLoad load = {collector_end_offset(&collector) - collector_wanted(&collector),
                            collector.buffer_size * (fetch->copied ? 2 : 1)};
        if (!request_gate_enter(&mirrors->gate, load, progress, error))
            return FALSE;
        g_autoptr(GError) cause = NULL;
        gboolean went_well = take_turn(&failover, &collector, &cause);
        request_gate_leave(&mirrors->gate, load, cause);
        if (!went_well)
            return fail_with(error, &cause);
    }
    return TRUE;
}
