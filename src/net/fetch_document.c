#include "net/fetch_document.h"

#include "base/units.h"
#include "net/failover.h"
#include "net/file_mirror.h"

#include <string.h>

#define HEAD_START_MICROSECONDS (700 * G_TIME_SPAN_MILLISECOND)
#define SHORTEST_HEAD_START_MICROSECONDS (100 * G_TIME_SPAN_MILLISECOND)
#define STALL_QUOTA 1024
#define MAX_SPANS                                                                                  \
    8 /* for a whole document, lest one that trickles without end hold us for hours                \
       */
#define MAX_QUICK_SPANS 4         /* the look-up, the connection, TLS and the answer */
#define ERROR_PAGE_MAX_SIZE 16384 /* reading a short one to its end keeps the connection */
#define READ_SIZE 16384

typedef struct {
    Attempt *attempt;
    gsize limit;
    GString *body;
    gboolean too_long;
    Transfer *transfer; /* NULL for a folder, which answers at once */
    Fault *folder_fault;
} Runner;

typedef struct {
    const DocumentFetch *fetch;
    Failover *failover;
    TransferGroup *group;
    GPtrArray *runners; /* the first to start first */
    gint64 began_at, deadline;
    gboolean asked; /* an HTTP request has been made */

    GBytes *document;
    gint64 date;
    Fault *verdict; /* ends the whole fetch */
} Race;

static gboolean collect(gpointer user, const Answer *answer, const guint8 *data, gsize size)
{
    Runner *runner = user;
    gsize room =
        (status_is_whole(answer->status) ? runner->limit : ERROR_PAGE_MAX_SIZE) - runner->body->len;
    g_string_append_len(runner->body, (const char *)data, (gssize)MIN(size, room));
    runner->too_long = size > room;
    return !runner->too_long;
}

static void read_folder(Race *race, Runner *runner)
{
    const char *folder = runner->attempt->mirror->folder;
    Progress *progress = race->failover->progress;
    g_autoptr(File) file =
        file_mirror_open(folder, race->fetch->path, progress, &runner->folder_fault);
    guint8 buffer[READ_SIZE];
    while (file) {
        gssize got = file_mirror_read(folder, file, runner->body->len, buffer, sizeof buffer,
                                      progress, &runner->folder_fault);
        if (got <= 0 || !collect(runner, &(Answer){.status = 200}, buffer, (gsize)got))
            return;
    }
}

static void start_runner(Race *race, Attempt *attempt)
{
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){attempt, race->fetch->limit, g_string_new(NULL)};
    g_ptr_array_add(race->runners, runner);
    if (attempt->mirror->folder) {
        read_folder(race, runner);
        return;
    }

    Mirrors *mirrors = race->failover->mirrors;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *url =
        failover_url(attempt, failover_mode(race->failover, attempt), race->fetch->path, builder);
    const DocumentFetch *fetch = race->fetch;
    g_autofree char *agent =
        fetch->first_agent && !race->asked ? fetch->first_agent(fetch->user) : NULL;
    g_autofree char *agent_header = agent ? g_strconcat("User-Agent: ", agent, NULL) : NULL;
    if (agent_header)
        g_strv_builder_add(builder, agent_header);
    race->asked = TRUE;
    g_auto(GStrv) headers = g_strv_builder_end(builder);
    TransferOrder order = {
        .request = {.url = url, .headers = (const char *const *)headers},
        .follow_redirects = TRUE,
        /* Some hosts compress unasked, and others name an encoding that they have not used. */
        .decode = failover_mode(race->failover, attempt) == REQUEST_FRESH,
        .stall = {STALL_QUOTA, mirrors->stall_span},
        .sink = collect,
        .user = runner,
    };
    gint64 longest = MAX_SPANS * mirrors->stall_span;
    if (race->deadline != G_MAXINT64) {
        /* In a hurry only connecting earns time, so a mirror that drips bytes gains nothing. */
        gint64 left = race->deadline - g_get_monotonic_time();
        order.stall = (Pace){G_MAXUINT64, MIN(left, mirrors->stall_span)};
        longest = MIN(longest, MAX_QUICK_SPANS * left);
    }
    order.request.timeout_ms = MAX(longest / 1000, 1);
    runner->transfer = mirrors_start_transfer(mirrors, race->group, &order);
}

static void drop_runner(Race *race, guint index)
{
    Runner *runner = g_ptr_array_steal_index(race->runners, index);
    if (runner->transfer)
        mirrors_end_transfer(race->failover->mirrors, runner->transfer);
    fault_free(runner->folder_fault);
    g_string_free(runner->body, TRUE);
    g_free(runner);
}

static gboolean is_web_page(const GString *body)
{
    const char *text = body->str + (g_str_has_prefix(body->str, "\xEF\xBB\xBF") ? 3 : 0);
    return text[strspn(text, " \t\r\n")] == '<';
}

static Fault *status_fault(const Race *race, const char *server, const Answer *answer)
{
    const DocumentFetch *fetch = race->fetch;
    Fault *fault = fault_of_status(server, answer->status, answer->retry_after);
    if (fault->doubtful && g_strcmp0(fetch->path, fetch->witness) == 0) {
        fault_free(fault);
        return fault_of_denial(server, answer->status);
    }
    /* Hosts have many ways to say "not here". A real refusal shows at the next request. */
    if (fetch->optional && fault->kind == FAULT_LASTING)
        fault->kind = FAULT_MISSING;
    return fault;
}

/* What is wrong with the answer, short of what it says; or NULL. */
static Fault *delivery_fault(const Race *race, Runner *runner)
{
    const char *server = runner->attempt->mirror->label;
    Transfer *transfer = runner->transfer;
    if (runner->folder_fault)
        return g_steal_pointer(&runner->folder_fault);
    if (transfer && transfer->fault)
        return g_steal_pointer(&transfer->fault);
    if (transfer && !status_is_whole(transfer->answer.status))
        return status_fault(race, server, &transfer->answer);
    if (transfer && race->fetch->optional && runner->body->len == 0)
        return fault_of_status(server, 404, 0);

    if (is_web_page(runner->body)) {
        Fault *fault = fault_of_web_page(server);
        /* Hosts made for web sites answer with the home page for any file that they lack. */
        if (race->fetch->optional)
            fault->kind = FAULT_MISSING;
        return fault;
    }
    if (!runner->too_long)
        return NULL;
    Fault *fault =
        fault_new(FAULT_REFUSED, _("Try again later, and tell the game's team if it lasts."),
                  _("The answer of the server %s is longer than the %s that it may be."), server,
                  units_size(runner->limit).text);
    fault->code = FAIL_UNTRUSTED;
    return fault;
}

static Fault *offer_document(Race *race, const Runner *runner)
{
    const DocumentFetch *fetch = race->fetch;
    g_autoptr(GBytes) document = g_bytes_new(runner->body->str, runner->body->len);
    gint64 date = runner->transfer ? runner->transfer->answer.date : 0;
    g_autoptr(GError) error = NULL;
    if (fetch->accept && !fetch->accept(fetch->user, document, date, &error))
        return fault_from_error(fail_is(error, FAIL_CANCELLED) ? FAULT_FATAL : FAULT_REFUSED,
                                error);
    race->document = g_steal_pointer(&document);
    race->date = date;
    return NULL;
}

/* TRUE when this runner's answer ends the fetch. */
static gboolean judge(Race *race, Runner *runner)
{
    Fault *fault = delivery_fault(race, runner);
    if (!fault)
        fault = offer_document(race, runner);

    if (fault && fault->kind == FAULT_FATAL) {
        race->verdict = fault;
        return TRUE;
    }
    if (fault && !(fault->kind == FAULT_MISSING && race->fetch->optional)) {
        failover_failed(race->failover, runner->attempt, fault,
                        runner->transfer ? runner->transfer->answer.status : 0);
        return FALSE;
    }
    if (fault) {
        fault->code = FAIL_MISSING;
        race->date = runner->transfer ? runner->transfer->answer.date : 0;
        race->verdict = fault;
    }
    failover_succeeded(race->failover, runner->attempt);
    mirrors_renew_time(race->failover->mirrors, g_get_monotonic_time() - race->began_at);
    /* Demotes the mirrors that started earlier and still answered later. */
    for (guint i = 0; race->runners->pdata[i] != runner; i++) {
        const Runner *loser = race->runners->pdata[i];
        mirrors_demote(race->failover->mirrors, loser->attempt->mirror, HEALTH_SLOW, 0);
    }
    return TRUE;
}

static gboolean judge_finished(Race *race)
{
    for (guint i = 0; i < race->runners->len;) {
        Runner *runner = race->runners->pdata[i];
        if (runner->transfer && !runner->transfer->done)
            i++;
        else if (judge(race, runner))
            return TRUE;
        else
            drop_runner(race, i);
    }
    return FALSE;
}

/* Near a deadline the head starts shrink, so that a mirror far down the list still gets its turn.
 */
static gboolean next_runner_is_due(const Race *race)
{
    if (race->runners->len == 0)
        return TRUE;
    const Runner *last = race->runners->pdata[race->runners->len - 1];
    gint64 head_start = HEAD_START_MICROSECONDS;
    if (race->deadline != G_MAXINT64)
        head_start = MAX(head_start / race->runners->len, SHORTEST_HEAD_START_MICROSECONDS);
    return g_get_monotonic_time() - last->attempt->began_at >= head_start;
}

/* One pass over the mirrors. TRUE when it has ended the fetch, with a document or a verdict. */
static gboolean run_pass(Race *race)
{
    Mirrors *mirrors = race->failover->mirrors;
    gint64 left = mirrors_time_left(mirrors);
    race->deadline = left == G_MAXINT64 ? G_MAXINT64 : g_get_monotonic_time() + left;

    gboolean decided = FALSE;
    while (!decided) {
        Attempt *attempt = next_runner_is_due(race) ? failover_next(race->failover) : NULL;
        if (attempt)
            start_runner(race, attempt);
        if (race->runners->len == 0)
            break;
        transfer_group_step(race->group);
        mirrors_leave_time(mirrors, race->deadline - g_get_monotonic_time());
        decided = judge_finished(race);
    }
    while (race->runners->len > 0)
        drop_runner(race, 0);
    return decided;
}

static gboolean is_in_doubt(const Failover *failover)
{
    for (guint i = 0; i < failover->attempts->len; i++) {
        const Fault *fault = ((Attempt *)failover->attempts->pdata[i])->fault;
        if (fault && fault->doubtful)
            return TRUE;
    }
    return FALSE;
}

/* Gives `cause` as the error, unless the witness shows that "missing" meant "denied". */
static void explain_failure(const Race *race, GError **cause, GError **error)
{
    const DocumentFetch *fetch = race->fetch;
    const Failover *failover = race->failover;
    g_autoptr(GError) denial = NULL;
    if (fetch->witness && fail_is(*cause, FAIL_MISSING) && is_in_doubt(failover)) {
        const DocumentFetch probe = {fetch->witness, fetch->limit, .witness = fetch->witness};
        g_bytes_unref(
            mirrors_fetch_document(failover->mirrors, &probe, NULL, failover->progress, &denial));
    }
    fail_with(error, denial && !fail_is(denial, FAIL_MISSING) ? &denial : cause);
}

GBytes *mirrors_fetch_document(Mirrors *mirrors, const DocumentFetch *fetch, gint64 *date,
                               Progress *progress, GError **error)
{
    if (!progress_check(progress, error))
        return NULL;
    g_auto(Failover) failover = failover_begin(mirrors, REQUEST_FRESH, progress);
    g_autoptr(TransferGroup) group = transfer_group_new(mirrors->http, progress);
    g_autoptr(GPtrArray) runners = g_ptr_array_new();
    Race race = {fetch, &failover, group, runners, .began_at = g_get_monotonic_time()};
    while (!run_pass(&race)) {
        g_autoptr(GError) cause = NULL;
        if (!failover_again(&failover, FAIL_MISSING, &cause)) {
            explain_failure(&race, &cause, error);
            return NULL;
        }
    }

    g_autoptr(Fault) verdict = race.verdict;
    if (verdict)
        fault_raise(verdict, error);
    if (date)
        *date = race.date;
    return race.document;
}
