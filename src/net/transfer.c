#include "net/transfer.h"

#include "net/diagnose.h"
#include "net/http_private.h"
#include "net/url.h"

#include <string.h>

#define STEP_MS 50
#define MAX_REDIRECTS 8L
#define SOCKET_BUFFER_SIZE (128L * 1024)
#define HEADERS_MAX_SIZE (256u << 10)
#define CLOCK_SLACK_SECONDS 5

struct TransferGroup {
    Http *http;
    Progress *progress;
    CURLM *connections; /* borrowed by the first transfer, so that folder mirrors need no libcurl */
    GPtrArray *running; /* Exchange */
    gboolean warm;      /* a transfer has run to its end, which leaves its connection open */
};

typedef struct {
    Transfer transfer; /* first, so that the two pointers are one */
    TransferGroup *group;
    CURL *easy;
    struct curl_slist *headers;
    char *server, *proxy;
    TrustAttempt trust;
    char detail[CURL_ERROR_SIZE];

    TransferSink sink;
    gpointer user;
    gboolean speed_limited;
    Pace stall;
    LinkMeter *meter;
    guint64 metered;      /* of `received` */
    gint64 waited_before; /* when the last of those came, or the answer */

    gboolean stopped; /* by one of our callbacks, so libcurl's write error is no news */
    guint64 received, header_bytes;
    gint64 started_at, deadline, busy;
} Exchange;

TransferGroup *transfer_group_new(Http *http, Progress *progress)
{
    TransferGroup *group = g_new0(TransferGroup, 1);
    group->http = http;
    group->progress = progress;
    group->running = g_ptr_array_new();
    return group;
}

void transfer_group_free(TransferGroup *group)
{
    if (!group)
        return;
    g_assert(group->running->len == 0);
    if (group->connections)
        http_return_connections(group->http, group->connections, group->warm);
    g_ptr_array_unref(group->running);
    g_free(group);
}

double pace_shortfall(Pace *pace, const Transfer *transfer)
{
    guint64 bytes = transfer->moved - pace->bytes_at_mark;
    gint64 waited = transfer->waited - pace->waited_at_mark;
    if (bytes < pace->quota && waited <= pace->span)
        return -1;
    pace->bytes_at_mark = transfer->moved;
    pace->waited_at_mark = transfer->waited;
    return bytes < pace->quota ? (double)bytes * G_USEC_PER_SEC / (double)MAX(waited, 1) : -1;
}

/* Lasts until the next call. */
static const char *header_value(CURL *easy, const char *name)
{
    struct curl_header *header = NULL;
    return curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) ? NULL : header->value;
}

static gint64 number_info(CURL *easy, CURLINFO what)
{
    curl_off_t number = 0;
    curl_easy_getinfo(easy, what, &number);
    return number;
}

/* "bytes 100-199/1000", or the same without its unit, as some servers write it. */
static gint64 parse_range_start(const char *text)
{
    const char *digits = text ? text + strcspn(text, "0123456789*") : "";
    return g_ascii_isdigit(*digits) ? g_ascii_strtoll(digits, NULL, 10) : -1;
}

static char *joined_header_values(CURL *easy, const char *name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    struct curl_header *header = NULL;
    for (size_t i = 0; !curl_easy_header(easy, name, i, CURLH_HEADER, -1, &header); i++)
        g_strv_builder_add(builder, header->value);
    g_auto(GStrv) values = g_strv_builder_end(builder);
    return values[0] ? g_strjoinv(", ", values) : NULL;
}

/*
 * CloudFront and Varnish keep the origin's Date, so the time is Date plus Age. Cloudflare sends an
 * Age beside a Date of its own. Where this computer's clock agrees with Date, it is the latter.
 */
static void read_date(CURL *easy, Answer *answer)
{
    const char *age = header_value(easy, "Age");
    if (!age || !g_ascii_string_to_signed(age, 10, 0, G_MAXINT32, &answer->age, NULL))
        answer->age = 0;
    const char *date = header_value(easy, "Date");
    answer->date = date ? MAX(curl_getdate(date, NULL), 0) : 0;
    gint64 here = g_get_real_time() / G_USEC_PER_SEC;
    if (ABS(here - answer->date) <= CLOCK_SLACK_SECONDS)
        answer->date = CLAMP(here, answer->date, answer->date + answer->age);
    else if (answer->date)
        answer->date += answer->age;
}

static gboolean tells_of_versions(CURL *easy)
{
    const char *id = header_value(easy, "x-amz-version-id");
    return (id && !g_str_equal(id, "null")) ||
           g_strcmp0(header_value(easy, "x-amz-delete-marker"), "true") == 0;
}

static void read_answer(Exchange *exchange)
{
    CURL *easy = exchange->easy;
    Transfer *transfer = &exchange->transfer;
    Answer *answer = &transfer->answer;
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    answer->status = (guint)status;
    answer->length = number_info(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    answer->range_start = parse_range_start(header_value(easy, "Content-Range"));
    answer->retry_after = MAX(number_info(easy, CURLINFO_RETRY_AFTER), 0);
    answer->etag = g_strdup(header_value(easy, "ETag"));
    answer->cache_control = joined_header_values(easy, "Cache-Control");
    answer->is_encoded = header_value(easy, "Content-Encoding") != NULL;
    answer->is_versioned = tells_of_versions(easy);
    read_date(easy, answer);
    const char *type = header_value(easy, "Content-Type");
    answer->is_web_page = type && g_ascii_strncasecmp(type, "text/html", strlen("text/html")) == 0;

    transfer->round_trip = number_info(easy, CURLINFO_STARTTRANSFER_TIME_T) -
                           number_info(easy, CURLINFO_PRETRANSFER_TIME_T);
    exchange->waited_before = g_get_monotonic_time() - exchange->started_at;
}

static size_t take_header(char *line, size_t unit, size_t size, void *user)
{
    Exchange *exchange = user;
    progress_count_download(exchange->group->progress, size);
    exchange->header_bytes += size;
    return exchange->header_bytes <= HEADERS_MAX_SIZE ? size : CURL_WRITEFUNC_ERROR;
}

static size_t take_body(char *data, size_t unit, size_t size, void *user)
{
    Exchange *exchange = user;
    TransferGroup *group = exchange->group;
    if (!exchange->transfer.answer.status)
        read_answer(exchange);
    progress_count_download(group->progress, size);
    exchange->received += size;

    gint64 entered = g_get_monotonic_time();
    gboolean passed = !exchange->speed_limited ||
                      throttle_pass(http_throttle(group->http), size, group->progress, NULL);
    exchange->stopped = !passed || !exchange->sink(exchange->user, &exchange->transfer.answer,
                                                   (const guint8 *)data, size);
    exchange->busy += g_get_monotonic_time() - entered;
    return exchange->stopped ? CURL_WRITEFUNC_ERROR : size;
}

static void add_header(Exchange *exchange, const char *line)
{
    exchange->headers = curl_slist_append(exchange->headers, line);
}

static void set_method(Exchange *exchange, const HttpRequest *request)
{
    CURL *easy = exchange->easy;
    const char *method = request->method ? request->method : "GET";
    gboolean post = g_str_equal(method, "POST");
    if (post || g_str_equal(method, "PUT")) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body ? request->body : "");
        curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, SOCKET_BUFFER_SIZE);
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (g_str_equal(method, "HEAD"))
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    /* libcurl sends a request again when a reused connection dies, and a POST must go once. */
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, post ? 1L : 0L);
}

static void set_request(Exchange *exchange, const HttpRequest *request)
{
    CURL *easy = exchange->easy;
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    set_method(exchange, request);
    for (const char *const *line = request->headers; line && *line; line++)
        add_header(exchange, *line);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, exchange->headers);
}

static void set_conduct(Exchange *exchange, const TransferOrder *order)
{
    CURL *easy = exchange->easy;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, exchange);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, exchange->detail);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, SOCKET_BUFFER_SIZE);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "Outrider/" OUTRIDER_VERSION);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Without this, stopping a transfer waits for its name look-up. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    /* Threads share no connection, so HTTP/2 would bring only its buffers. */
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);

    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, order->decode ? "" : NULL);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, order->follow_redirects ? 1L : 0L);
    curl_easy_setopt(easy, CURLOPT_MAXREDIRS, MAX_REDIRECTS);
    curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR,
                     url_is_https(order->request.url) ? "https" : "http,https");
}

static void detach(Exchange *exchange)
{
    TransferGroup *group = exchange->group;
    if (!g_ptr_array_remove(group->running, exchange))
        return;
    long redirects = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_REDIRECT_COUNT, &redirects);
    while (redirects-- > 0)
        progress_count_request(group->progress);
    curl_multi_remove_handle(group->connections, exchange->easy);
}

static void finish(Exchange *exchange, Fault *fault)
{
    detach(exchange);
    exchange->transfer.done = TRUE;
    exchange->transfer.fault = fault;
}

Transfer *transfer_start(TransferGroup *group, const TransferOrder *order)
{
    if (!group->connections)
        group->connections = http_borrow_connections(group->http);
    const HttpRequest *request = &order->request;
    gint64 now = g_get_monotonic_time();
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){
        .group = group,
        .easy = curl_easy_init(),
        .server = url_label(request->url),
        .sink = order->sink,
        .user = order->user,
        .speed_limited = order->speed_limited,
        .stall = order->stall,
        .meter = order->meter,
        .started_at = now,
        .deadline = request->timeout_ms ? now + request->timeout_ms * 1000 : G_MAXINT64,
    };
    set_request(exchange, request);
    set_conduct(exchange, order);

    g_autoptr(GError) error = NULL;
    if (!progress_check(group->progress, &error)) {
        finish(exchange, fault_from_error(FAULT_FATAL, error));
    } else if (!http_route(group->http, exchange->easy, request->url, &exchange->proxy,
                           &exchange->trust, &error)) {
        finish(exchange, fault_from_error(FAULT_LASTING, error));
    } else {
        curl_multi_add_handle(group->connections, exchange->easy);
        g_ptr_array_add(group->running, exchange);
        progress_count_request(group->progress);
    }
    return &exchange->transfer;
}

void transfer_free(Transfer *transfer)
{
    Exchange *exchange = (Exchange *)transfer;
    if (!exchange)
        return;
    detach(exchange);
    curl_easy_cleanup(exchange->easy);
    curl_slist_free_all(exchange->headers);
    g_free(exchange->server);
    g_free(exchange->proxy);
    g_free(transfer->answer.etag);
    g_free(transfer->answer.cache_control);
    fault_free(transfer->fault);
    g_free(exchange);
}

gboolean transfer_was_sent(const Transfer *transfer)
{
    long size = 0;
    curl_easy_getinfo(((const Exchange *)transfer)->easy, CURLINFO_REQUEST_SIZE, &size);
    return size > 0;
}

static void conclude(Exchange *exchange, CURLcode result)
{
    TransferGroup *group = exchange->group;
    gboolean refused =
        result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
    if (refused && http_try_other_authorities(group->http, exchange->easy, exchange->server,
                                              &exchange->trust)) {
        g_info("%s: trying other authorities: %s", exchange->server, exchange->detail);
        curl_multi_remove_handle(group->connections, exchange->easy);
        curl_multi_add_handle(group->connections, exchange->easy);
        return;
    }
    group->warm |= result == CURLE_OK;
    if (exchange->stopped)
        result = CURLE_OK;
    if (result == CURLE_OK && !exchange->transfer.answer.status)
        read_answer(exchange);
    finish(exchange,
           diagnose(exchange->easy, result, exchange->detail, exchange->server, exchange->proxy));
}

/* On a distant link, the round trips before the first byte alone may outlast a stall's span. */
static void credit_connecting(Exchange *exchange)
{
    static const CURLINFO steps[] = {CURLINFO_NAMELOOKUP_TIME_T, CURLINFO_CONNECT_TIME_T,
                                     CURLINFO_APPCONNECT_TIME_T};
    Pace *stall = &exchange->stall;
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        gint64 reached = MIN(number_info(exchange->easy, steps[i]), exchange->transfer.waited);
        stall->waited_at_mark = MAX(stall->waited_at_mark, reached);
    }
}

static void feed_meter(Exchange *exchange, gint64 now)
{
    const Transfer *transfer = &exchange->transfer;
    /* The bytes that come with a distant answer were on their way during its round trip. */
    if (exchange->metered || transfer->round_trip < LINK_DISTANT_MICROSECONDS)
        link_meter_add(exchange->meter, exchange->received - exchange->metered,
                       transfer->waited - exchange->waited_before, now);
    exchange->metered = exchange->received;
    exchange->waited_before = transfer->waited;
}

static void measure(Exchange *exchange, gint64 now)
{
    guint64 sent = (guint64)number_info(exchange->easy, CURLINFO_SIZE_UPLOAD_T);
    exchange->transfer.moved = exchange->received + sent;
    exchange->transfer.waited = now - exchange->started_at - exchange->busy;
    if (!exchange->received)
        credit_connecting(exchange);
    if (exchange->meter && exchange->received > exchange->metered &&
        exchange->transfer.answer.status / 100 == 2)
        feed_meter(exchange, now);
}

static void conclude_finished(TransferGroup *group)
{
    int left = 0;
    for (CURLMsg *message; (message = curl_multi_info_read(group->connections, &left));) {
        char *exchange = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &exchange);
        conclude((Exchange *)exchange, message->data.result);
    }
}

void transfer_group_wake(TransferGroup *group)
{
    curl_multi_wakeup(group->connections);
}

gboolean transfer_group_step(TransferGroup *group)
{
    if (group->running->len == 0)
        return TRUE;
    int running = 0, events = 0;
    gint64 quiet_at = g_get_monotonic_time() + STEP_MS * G_TIME_SPAN_MILLISECOND / 2;
    curl_multi_poll(group->connections, NULL, 0, STEP_MS, &events);
    /* The wait also ends, with no event, for libcurl's own timers. */
    gboolean happened = events > 0 || g_get_monotonic_time() < quiet_at;
    curl_multi_perform(group->connections, &running);

    gint64 now = g_get_monotonic_time();
    for (guint i = 0; i < group->running->len; i++)
        measure(group->running->pdata[i], now);
    g_autoptr(GError) cancel = NULL;
    if (progress_check(group->progress, &cancel))
        conclude_finished(group);

    for (guint i = group->running->len; i-- > 0;) {
        Exchange *exchange = group->running->pdata[i];
        if (cancel)
            finish(exchange, fault_from_error(FAULT_FATAL, cancel));
        else if (now > exchange->deadline ||
                 pace_shortfall(&exchange->stall, &exchange->transfer) >= 0)
            finish(exchange, diagnose_silence(exchange->server, exchange->proxy));
    }
    return happened;
}
