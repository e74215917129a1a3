#include "net/document_request.h"

#include "net/file_mirror.h"

#define STALL_QUOTA 1024
/* For a whole document, lest one that trickles without end hold us for hours. */
#define MAX_SPANS 8
#define MAX_QUICK_SPANS 4         /* the look-up, the connection, TLS and the answer */
#define ERROR_PAGE_MAX_SIZE 16384 /* reading a short one to its end keeps the connection */
#define READ_SIZE 16384

static gboolean collect(gpointer user, const Answer *answer, const guint8 *data, gsize size)
{
    DocumentRequest *request = user;
    gsize limit = status_is_whole(answer->status) ? request->limit : ERROR_PAGE_MAX_SIZE;
    gsize room = limit - request->body->len;
    g_string_append_len(request->body, (const char *)data, (gssize)MIN(size, room));
    request->too_long = size > room;
    return !request->too_long;
}

static void read_folder(DocumentRequest *request, const char *path, Progress *progress)
{
    const char *folder = request->mirror->folder;
    g_autoptr(File) file = file_mirror_open(folder, path, progress, &request->folder_fault);
    guint8 buffer[READ_SIZE];
    while (file) {
        gssize got = file_mirror_read(folder, file, request->body->len, buffer, sizeof buffer,
                                      progress, &request->folder_fault);
        if (got <= 0 || !collect(request, &(Answer){.status = 200}, buffer, (gsize)got))
            return;
    }
}

static Transfer *ask_server(DocumentRequest *request, TransferGroup *group,
                            const DocumentOrder *order)
{
    Mirrors *mirrors = request->mirrors;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *url = failover_url(request->mirror, order->mode, order->path, builder);
    g_autofree char *agent = order->agent ? g_strconcat("User-Agent: ", order->agent, NULL) : NULL;
    if (agent)
        g_strv_builder_add(builder, agent);
    g_auto(GStrv) headers = g_strv_builder_end(builder);
    TransferOrder transfer = {
        .request = {.url = url, .headers = (const char *const *)headers},
        .follow_redirects = TRUE,
        /* Some hosts compress unasked, and others name an encoding that they have not used. */
        .decode = order->mode == REQUEST_FRESH,
        .stall = {STALL_QUOTA, mirrors->stall_span},
        .sink = collect,
        .user = request,
        .meter = &mirrors->meter,
    };
    gint64 longest = MAX_SPANS * mirrors->stall_span;
    if (order->time_left != G_MAXINT64) {
        /* In a hurry only connecting earns time, so a mirror that drips bytes gains nothing. */
        transfer.stall = (Pace){G_MAXUINT64, MIN(order->time_left, mirrors->stall_span)};
        longest = MIN(longest, MAX_QUICK_SPANS * order->time_left);
    }
    transfer.request.timeout_ms = MAX(longest / 1000, 1);
    return transfer_start(group, &transfer);
}

DocumentRequest *document_request_start(Mirrors *mirrors, Mirror *mirror, TransferGroup *group,
                                        const DocumentOrder *order, Progress *progress)
{
    DocumentRequest *request = g_new(DocumentRequest, 1);
    *request = (DocumentRequest){mirrors, mirror, order->limit, g_string_new(NULL)};
    if (mirror->folder)
        read_folder(request, order->path, progress);
    else
        request->transfer = ask_server(request, group, order);
    return request;
}

gboolean document_request_is_done(const DocumentRequest *request)
{
    return !request->transfer || request->transfer->done;
}

void document_request_free(DocumentRequest *request)
{
    if (!request)
        return;
    if (request->transfer)
        mirrors_end_transfer(request->mirrors, request->mirror, request->transfer);
    fault_free(request->folder_fault);
    g_string_free(request->body, TRUE);
    g_free(request);
}
