#include "net/http_send.h"

#include "net/http.h"

#include "base/units.h"
#include "net/transfer.h"
#include "net/url.h"

/* Storage may think for long before it answers a large upload. */
#define STALL_MICROSECONDS (60 * G_TIME_SPAN_SECOND)
#define STALL_QUOTA 1024

typedef struct {
    GString *bytes;
    gsize limit;
    gboolean too_long;
} Body;

static gboolean collect(gpointer user, const Answer *answer, const guint8 *data, gsize size)
{
    Body *body = user;
    body->too_long = size > body->limit - body->bytes->len;
    if (!body->too_long)
        g_string_append_len(body->bytes, (const char *)data, (gssize)size);
    return !body->too_long;
}

static HttpResponse *response_new(const Answer *answer, GString *body)
{
    HttpResponse *response = g_new(HttpResponse, 1);
    *response = (HttpResponse){
        .status = answer->status,
        .body = g_string_free_to_bytes(body),
        .length = answer->length,
        .etag = g_strdup(answer->etag),
        .date = answer->date,
        .retry_after = answer->retry_after,
        .is_versioned = answer->is_versioned,
    };
    return response;
}

HttpResponse *http_send(Http *http, const HttpRequest *request, Progress *progress, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Body body = {bytes, request->limit};
    TransferOrder order = {
        .request = *request,
        .stall = {STALL_QUOTA, STALL_MICROSECONDS},
        .sink = collect,
        .user = &body,
    };
    g_autoptr(TransferGroup) group = transfer_group_new(http, progress);
    g_autoptr(Transfer) transfer = transfer_start(group, &order);
    while (!transfer->done)
        transfer_group_step(group);

    if (transfer->fault) {
        if (request->lasting && transfer->fault->kind == FAULT_LASTING)
            *request->lasting = g_strdup(transfer->fault->cause);
        fault_raise(transfer->fault, error);
        return NULL;
    }
    /* An error page that is too long still has a status to tell. */
    if (body.too_long && transfer->answer.status < 300) {
        g_autofree char *server = url_label(request->url);
        return fail_null(error, FAIL_DAMAGED,
                         _("The answer of the server %s is longer than the %s that it may be."),
                         server, units_size(request->limit).text);
    }
    return response_new(&transfer->answer, g_steal_pointer(&bytes));
}

void http_response_free(HttpResponse *response)
{
    if (!response)
        return;
    g_bytes_unref(response->body);
    g_free(response->etag);
    g_free(response);
}
