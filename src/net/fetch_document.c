#include "net/fetch_document.h"

#include "base/units.h"
#include "net/early_document_private.h"

#include <string.h>

#define HEAD_START_MICROSECONDS (700 * G_TIME_SPAN_MILLISECOND)
#define SHORTEST_HEAD_START_MICROSECONDS (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    Attempt *attempt;
    DocumentRequest *request;
    gboolean early;
} Runner;

typedef struct {
    const DocumentFetch *fetch;
    Failover *failover;
    TransferGroup *group;
    GPtrArray *runners; /* the first to start first */
    gint64 began_at, deadline;
    gboolean started;    /* a runner has */
    gboolean took_agent; /* the fetch was asked for its User-Agent */

    GBytes *document;
    gboolean won_early;
    gint64 date;
    Fault *verdict; /* ends the whole fetch */
} Race;

static char *take_agent(Race *race)
{
    const DocumentFetch *fetch = race->fetch;
    char *agent = fetch->agent && !race->took_agent ? fetch->agent(fetch->user) : NULL;
    race->took_agent = TRUE;
    return agent;
}

static DocumentRequest *start_request(Race *race, const Attempt *attempt)
{
    Failover *failover = race->failover;
    g_autofree char *agent = attempt->mirror->folder ? NULL : take_agent(race);
    const DocumentOrder order = {
        race->fetch->path, race->fetch->limit, failover_mode(failover, attempt), agent,
        race->deadline == G_MAXINT64 ? G_MAXINT64 : race->deadline - g_get_monotonic_time()};
    return document_request_start(failover->mirrors, attempt->mirror, race->group, &order,
                                  failover->progress);
}

static void start_runner(Race *race, Attempt *attempt)
{
    EarlyDocument *early = race->started ? NULL : race->fetch->early;
    race->started = TRUE;
    DocumentRequest *request =
        early ? early_document_take(early, attempt->mirror, &race->group) : NULL;
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){attempt, request ? request : start_request(race, attempt), request != NULL};
    g_ptr_array_add(race->runners, runner);
}

static void drop_runner(Race *race, guint index)
{
    Runner *runner = g_ptr_array_steal_index(race->runners, index);
    document_request_free(runner->request);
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
static Fault *delivery_fault(const Race *race, DocumentRequest *request)
{
    const char *server = request->mirror->label;
    Transfer *transfer = request->transfer;
    if (request->folder_fault)
        return g_steal_pointer(&request->folder_fault);
    if (transfer && transfer->fault)
        return g_steal_pointer(&transfer->fault);
    if (transfer && !status_is_whole(transfer->answer.status))
        return status_fault(race, server, &transfer->answer);
    if (transfer && race->fetch->optional && request->body->len == 0)
        return fault_of_status(server, 404, 0);

    if (is_web_page(request->body)) {
        Fault *fault = fault_of_web_page(server);
        /* Hosts made for web sites answer with the home page for any file that they lack. */
        if (race->fetch->optional)
            fault->kind = FAULT_MISSING;
        return fault;
    }
    if (!request->too_long)
        return NULL;
    Fault *fault =
        fault_new(FAULT_REFUSED, _("Try again later, and tell the game's team if it lasts."),
                  _("The answer of the server %s is longer than the %s that it may be."), server,
                  units_size(request->limit).text);
    fault->code = FAIL_UNTRUSTED;
    return fault;
}

static Fault *offer_document(Race *race, const DocumentRequest *request)
{
    const DocumentFetch *fetch = race->fetch;
    g_autoptr(GBytes) document = g_bytes_new(request->body->str, request->body->len);
    gint64 date = request->transfer ? request->transfer->answer.date : 0;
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
    const Transfer *transfer = runner->request->transfer;
    Fault *fault = delivery_fault(race, runner->request);
    if (!fault)
        fault = offer_document(race, runner->request);

    if (fault && fault->kind == FAULT_FATAL) {
        race->verdict = fault;
        return TRUE;
    }
    /* A host may turn a second connection away, and yet answer on the first. */
    if (fault && runner->early && fault_may_pass(fault) && !fault->retry_after &&
        transfer->answer.status != 429) {
        fault_free(fault);
        runner->attempt->spent = FALSE;
        return FALSE;
    }
    if (fault && !(fault->kind == FAULT_MISSING && race->fetch->optional)) {
        failover_failed(race->failover, runner->attempt, fault,
                        transfer ? transfer->answer.status : 0);
        return FALSE;
    }
    if (fault) {
        fault->code = FAIL_MISSING;
        race->date = transfer ? transfer->answer.date : 0;
        race->verdict = fault;
    }
    race->won_early = runner->early;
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
        if (!document_request_is_done(runner->request))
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
        gboolean quiet = !transfer_group_step(race->group);
        mirrors_leave_time(mirrors, race->deadline - g_get_monotonic_time());
        decided = judge_finished(race);
        if (quiet && !decided && race->fetch->next && race->runners->len > 0)
            early_document_start(race->fetch->next,
                                 ((Runner *)race->runners->pdata[0])->attempt->mirror);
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

static gboolean run_race(Race *race, GError **error)
{
    while (!run_pass(race)) {
        g_autoptr(GError) cause = NULL;
        if (!failover_again(race->failover, FAIL_MISSING, &cause)) {
            explain_failure(race, &cause, error);
            return FALSE;
        }
    }
    return TRUE;
}

GBytes *mirrors_fetch_document(Mirrors *mirrors, const DocumentFetch *fetch, gint64 *date,
                               Progress *progress, GError **error)
{
    if (!progress_check(progress, error))
        return NULL;
    g_auto(Failover) failover = failover_begin(mirrors, REQUEST_FRESH, progress);
    g_autoptr(GPtrArray) runners = g_ptr_array_new();
    Race race = {fetch, &failover, transfer_group_new(mirrors->http, progress), runners,
                 .began_at = g_get_monotonic_time()};
    gboolean decided = run_race(&race, error);
    transfer_group_free(race.group);
    if (!decided)
        return NULL;
    /* The early request left before the agent was known. */
    g_autofree char *agent = race.won_early ? take_agent(&race) : NULL;
    if (agent)
        early_document_repeat(fetch->early, agent);

    g_autoptr(Fault) verdict = race.verdict;
    if (verdict)
        fault_raise(verdict, error);
    if (date)
        *date = race.date;
    return race.document;
}
