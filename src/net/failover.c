#include "net/failover.h"

#include "net/http_private.h"
#include "net/url.h"

#include <string.h>

#define NAP_MS 50

static void attempt_free(gpointer data)
{
    Attempt *attempt = data;
    fault_free(attempt->fault);
    g_free(attempt);
}

Failover failover_begin(Mirrors *mirrors, RequestMode last_mode, Progress *progress)
{
    return (Failover){mirrors, progress, last_mode, g_ptr_array_new_with_free_func(attempt_free)};
}

void failover_end(Failover *failover)
{
    /* However it ended, no countdown of its own may stay on the screen. */
    if (failover->round)
        progress_set_retry(failover->progress, 0);
    g_ptr_array_unref(failover->attempts);
}

static Attempt *attempt_of(Failover *failover, Mirror *mirror)
{
    for (guint i = 0; i < failover->attempts->len; i++) {
        Attempt *attempt = failover->attempts->pdata[i];
        if (attempt->mirror == mirror)
            return attempt;
    }
    Attempt *attempt = g_new0(Attempt, 1);
    attempt->mirror = mirror;
    g_ptr_array_add(failover->attempts, attempt);
    return attempt;
}

static void set_fault(Attempt *attempt, Fault *fault)
{
    fault_free(attempt->fault);
    attempt->fault = fault;
    attempt->spent = TRUE;
}

static Attempt *best_untried(Failover *failover)
{
    g_autoptr(GPtrArray) ranked = mirrors_ranked(failover->mirrors);
    for (guint i = 0; i < ranked->len; i++) {
        Attempt *attempt = attempt_of(failover, ranked->pdata[i]);
        if (attempt->spent)
            continue;
        Mirror mirror = mirrors_inspect(failover->mirrors, attempt->mirror);
        if (mirror.rests_until > g_get_monotonic_time())
            set_fault(attempt, fault_of_status(mirror.label, mirror.rest_status, 0));
        else if (mirrors_time_left(failover->mirrors) > 0)
            return attempt;
        else if (!attempt->fault)
            set_fault(attempt, fault_of_silence(mirror.label));
    }
    return NULL;
}

Attempt *failover_next(Failover *failover)
{
    Attempt *attempt = best_untried(failover);
    if (attempt) {
        attempt->spent = TRUE;
        attempt->began_at = g_get_monotonic_time();
    }
    return attempt;
}

gboolean failover_has_next(Failover *failover)
{
    return best_untried(failover) != NULL;
}

RequestMode failover_mode(const Failover *failover, const Attempt *attempt)
{
    /* A whole object is too costly to ask for again in every round. */
    return attempt->wrong_answers > failover->last_mode ? REQUEST_FRESH
                                                        : (RequestMode)attempt->wrong_answers;
}

char *failover_url(const Mirror *mirror, RequestMode mode, const char *path, GStrvBuilder *headers)
{
    g_autofree char *url = url_join(mirror->url, path);
    g_strv_builder_add(headers, "Accept-Encoding: identity");
    if (mode != REQUEST_PLAIN)
        g_strv_builder_add_many(headers, "Cache-Control: no-cache", "Pragma: no-cache", NULL);
    if (mode != REQUEST_FRESH)
        return g_steal_pointer(&url);
    /* Proxies heed the headers; most CDNs heed only a new address. */
    return g_strdup_printf("%s%cfresh=%08x", url, strchr(url, '?') ? '&' : '?', g_random_int());
}

void failover_succeeded(Failover *failover, Attempt *attempt)
{
    mirrors_restore(failover->mirrors, attempt->mirror, attempt->began_at);
    http_set_last_mirror(failover->mirrors->http, attempt->mirror->url);
    retry_reset(&failover->mirrors->retry, failover->progress);
}

static gboolean is_wrong_answer(const Fault *fault)
{
    return fault->kind == FAULT_MISSING || fault->kind == FAULT_WRONG ||
           fault->kind == FAULT_REFUSED;
}

void failover_failed(Failover *failover, Attempt *attempt, Fault *fault, guint status)
{
    g_info("leaving %s: %s", attempt->mirror->label, fault->cause);
    set_fault(attempt, fault);
    if (is_wrong_answer(fault) || fault->web_page)
        attempt->wrong_answers++;
    if (fault->retry_after)
        mirrors_let_rest(failover->mirrors, attempt->mirror, fault->retry_after, status);
    /* Whoever finds a mirror slow demotes it, with the speed that it measured. */
    if (fault->kind != FAULT_SLOW && fault->kind != FAULT_DOUBT)
        mirrors_demote(failover->mirrors, attempt->mirror,
                       fault->kind == FAULT_STALLED ? HEALTH_SILENT : HEALTH_FAULTY, 0);
}

void failover_forgive(Failover *failover, Attempt *attempt)
{
    if (attempt->fault->kind == FAULT_STALLED)
        mirrors_demote(failover->mirrors, attempt->mirror, HEALTH_SLOW, 0);
    attempt->spent = FALSE;
}

void failover_advanced(Failover *failover)
{
    failover->round = 0;
    retry_reset(&failover->mirrors->retry, failover->progress);
}

static gboolean reopen_wrong_answers(Failover *failover)
{
    gboolean any = FALSE;
    for (guint i = 0; i < failover->attempts->len; i++) {
        Attempt *attempt = failover->attempts->pdata[i];
        if (attempt->fault && is_wrong_answer(attempt->fault) &&
            attempt->wrong_answers <= failover->last_mode) {
            attempt->spent = FALSE;
            any = TRUE;
        }
    }
    return any;
}

/* Of faults of one kind, that of the first mirror tried. NULL when there is no mirror. */
static const Fault *most_telling_fault(const Failover *failover)
{
    const Fault *telling = NULL;
    for (guint i = 0; i < failover->attempts->len; i++) {
        const Fault *fault = ((Attempt *)failover->attempts->pdata[i])->fault;
        if (fault && (!telling || fault->kind > telling->kind))
            telling = fault;
    }
    return telling;
}

/* When the first of the mirrors that may recover is willing to be asked. */
static gint64 end_of_rest(Failover *failover)
{
    gint64 end = G_MAXINT64;
    for (guint i = 0; i < failover->attempts->len; i++) {
        const Attempt *attempt = failover->attempts->pdata[i];
        gint64 rests_until = mirrors_inspect(failover->mirrors, attempt->mirror).rests_until;
        if (attempt->fault && fault_may_pass(attempt->fault))
            end = MIN(end, rests_until);
    }
    return end;
}

static gboolean may_retry(Failover *failover, const Fault *fault)
{
    const Retry *retry = &failover->mirrors->retry;
    switch (mirrors_retry_policy(failover->mirrors)) {
    case RETRY_NORMAL:
        return failover->round < retry->count;
    case RETRY_BRIEF:
        return failover->round == 0 && retry->delays[0] == 0 && fault->kind != FAULT_STALLED &&
               end_of_rest(failover) <= g_get_monotonic_time();
    case RETRY_FOREVER:
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean wait_for_next_round(Failover *failover, const Fault *fault, GError **error)
{
    gint64 until = retry_plan(&failover->mirrors->retry, &failover->round, end_of_rest(failover),
                              fault->cause, failover->progress);
    while (mirrors_retry_policy(failover->mirrors) != RETRY_QUICK) {
        /* Another thread may hear a new Retry-After meanwhile. */
        gint64 rest = end_of_rest(failover);
        gint64 left = MAX(until, rest) - g_get_monotonic_time();
        if (left <= 0)
            break;
        if (!progress_sleep(failover->progress, MIN(left / 1000 + 1, NAP_MS), error))
            return FALSE;
    }
    for (guint i = 0; i < failover->attempts->len; i++)
        ((Attempt *)failover->attempts->pdata[i])->spent = FALSE;
    return TRUE;
}

gboolean failover_again(Failover *failover, FailCode missing_code, GError **error)
{
    if (!progress_check(failover->progress, error))
        return FALSE;
    if (mirrors_time_left(failover->mirrors) > 0 && reopen_wrong_answers(failover))
        return TRUE;

    const Fault *telling = most_telling_fault(failover);
    if (!telling)
        return fail(error, FAIL_USAGE, _("No mirror is known. Add one to the profile."));
    if (fault_may_pass(telling) && may_retry(failover, telling))
        return wait_for_next_round(failover, telling, error);

    Fault last = *telling;
    if (last.kind == FAULT_MISSING)
        last.code = missing_code;
    return fault_raise(&last, error);
}
