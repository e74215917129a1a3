#include "scripted_server.h"

#include <gio/gio.h>
#include <string.h>

struct ScriptedServer {
    GSocketListener *listener;
    GCancellable *stop;
    GThread *thread;
    GAsyncQueue *answers, *requests;
    char *url;
};

static char *read_request(GInputStream *stream)
{
    g_autoptr(GDataInputStream) in = g_data_input_stream_new(stream);
    g_data_input_stream_set_newline_type(in, G_DATA_STREAM_NEWLINE_TYPE_CR_LF);
    g_autofree char *first = g_data_input_stream_read_line(in, NULL, NULL, NULL);
    g_auto(GStrv) words = g_strsplit(first, " ", 3);
    gsize size = 0;
    for (gboolean more = TRUE; more;) {
        g_autofree char *line = g_data_input_stream_read_line(in, NULL, NULL, NULL);
        if (g_str_has_prefix(line, "Content-Length:"))
            size = g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10);
        more = *line != '\0';
    }
    g_autofree char *body = g_malloc0(size + 1);
    g_assert_true(g_input_stream_read_all(G_INPUT_STREAM(in), body, size, NULL, NULL, NULL));
    return g_strjoin(" ", words[1], g_strdelimit(body, "\"", '\''), NULL);
}

static char *format_answer(guint status, const char *body)
{
    char *text =
        g_strdup_printf("HTTP/1.1 %u -\r\nConnection: close\r\nContent-Length: %u\r\n\r\n%s",
                        status, (guint)strlen(body), body);
    return g_strdelimit(text, "'", '"');
}

static gpointer serve(gpointer user)
{
    ScriptedServer *server = user;
    for (;;) {
        g_autoptr(GSocketConnection) connection =
            g_socket_listener_accept(server->listener, NULL, server->stop, NULL);
        if (!connection)
            return NULL;
        GIOStream *stream = G_IO_STREAM(connection);
        g_async_queue_push(server->requests, read_request(g_io_stream_get_input_stream(stream)));
        g_autofree char *answer = g_async_queue_try_pop(server->answers);
        if (!answer)
            answer = format_answer(503, "");
        g_output_stream_write_all(g_io_stream_get_output_stream(stream), answer, strlen(answer),
                                  NULL, NULL, NULL);
    }
}

ScriptedServer *scripted_server_new(void)
{
    ScriptedServer *server = g_new(ScriptedServer, 1);
    *server = (ScriptedServer){
        .listener = g_socket_listener_new(),
        .stop = g_cancellable_new(),
        .answers = g_async_queue_new_full(g_free),
        .requests = g_async_queue_new_full(g_free),
    };
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    g_assert_true(g_socket_listener_add_address(server->listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    server->url = g_strdup_printf("http://127.0.0.1:%u",
                                  g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    server->thread = g_thread_new("server", serve, server);
    return server;
}

void scripted_server_free(ScriptedServer *server)
{
    g_cancellable_cancel(server->stop);
    g_thread_join(server->thread);
    g_object_unref(server->listener);
    g_object_unref(server->stop);
    g_async_queue_unref(server->answers);
    g_async_queue_unref(server->requests);
    g_free(server->url);
    g_free(server);
}

const char *scripted_server_url(const ScriptedServer *server)
{
    return server->url;
}

void scripted_server_answer(ScriptedServer *server, guint status, const char *body)
{
    g_async_queue_push(server->answers, format_answer(status, body));
}

char *scripted_server_request(ScriptedServer *server)
{
    return g_async_queue_try_pop(server->requests);
}
