#include "net/early_document_private.h"

#define FRESH_MICROSECONDS (2 * G_TIME_SPAN_SECOND)
#define REPEAT_MICROSECONDS G_TIME_SPAN_SECOND

struct EarlyDocument {
    Mirrors *mirrors;
    char *path;
    gsize limit;
    Progress *progress;
    GThread *thread, *repeat;

    gint stop; /* atomic */

    /* While a thread runs, these are its own. */
    Mirror *mirror;
    TransferGroup *group;
    DocumentRequest *request;
    gint64 ran_until;
};

static void ask(EarlyDocument *early, const char *agent, gint64 time_left)
{
    const DocumentOrder order = {early->path, early->limit, REQUEST_PLAIN, agent, time_left};
    early->group = transfer_group_new(early->mirrors->http, early->progress);
    early->request = document_request_start(early->mirrors, early->mirror, early->group, &order,
                                            early->progress);
}

static void drop_request(EarlyDocument *early)
{
    g_clear_pointer(&early->request, document_request_free);
    g_clear_pointer(&early->group, transfer_group_free);
}

static gpointer run_early(gpointer data)
{
    EarlyDocument *early = data;
    while (!g_atomic_int_get(&early->stop) && !document_request_is_done(early->request))
        transfer_group_step(early->group);
    early->ran_until = g_get_monotonic_time();
    return NULL;
}

static gpointer run_repeat(gpointer data)
{
    EarlyDocument *early = data;
    while (!document_request_is_done(early->request))
        transfer_group_step(early->group);
    drop_request(early); /* so that other fetches can have its connection */
    return NULL;
}

EarlyDocument *early_document_new(Mirrors *mirrors, const char *path, gsize limit,
                                  Progress *progress)
{
    EarlyDocument *early = g_new(EarlyDocument, 1);
    *early = (EarlyDocument){mirrors, g_strdup(path), limit, progress};
    return early;
}

void early_document_start(EarlyDocument *early, Mirror *mirror)
{
    if (early->mirror)
        return;
    early->mirror = mirror;
    ask(early, NULL, mirrors_time_left(early->mirrors));
    early->thread = g_thread_try_new("early", run_early, early, NULL);
}

static void end_thread(EarlyDocument *early)
{
    if (!early->thread)
        return;
    g_atomic_int_set(&early->stop, TRUE);
    transfer_group_wake(early->group);
    g_thread_join(g_steal_pointer(&early->thread));
}

void early_document_free(EarlyDocument *early)
{
    if (!early)
        return;
    end_thread(early);
    if (early->repeat)
        g_thread_join(early->repeat);
    drop_request(early);
    g_free(early->path);
    g_free(early);
}

DocumentRequest *early_document_take(EarlyDocument *early, const Mirror *mirror,
                                     TransferGroup **group)
{
    end_thread(early);
    /* A request that is still connecting would be overtaken by one on the other's connection. */
    if (!early->request || early->mirror != mirror ||
        !transfer_was_sent(early->request->transfer) ||
        g_get_monotonic_time() - early->ran_until > FRESH_MICROSECONDS) {
        drop_request(early);
        return NULL;
    }
    transfer_group_free(*group);
    *group = g_steal_pointer(&early->group);
    return g_steal_pointer(&early->request);
}

void early_document_repeat(EarlyDocument *early, const char *agent)
{
    ask(early, agent, REPEAT_MICROSECONDS);
    early->repeat = g_thread_try_new("repeat", run_repeat, early, NULL);
}
