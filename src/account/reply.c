#include "account/reply.h"

#include "account/lifetime.h"
#include "account/refusal.h"
#include "base/clock.h"
#include "net/http_send.h"
#include "net/url.h"
#include "platform/language.h"

#include <string.h>

#define ANSWER_MAX_SIZE (256u << 10)
#define TOKEN_MAX_SIZE 16384 /* Windows holds no more than 32,767 characters in a variable */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void reply_clear(Reply *reply)
{
    g_free(reply->label);
    json_decref(reply->json);
    json_decref(reply->text);
}

void grant_clear(Grant *grant)
{
    g_free(grant->access);
    g_free(grant->refresh);
    *grant = (Grant){0};
}

static GStrv headers_of(const AccountRequest *request)
{
    const char *const values[][2] = {{"Accept: ", "application/json"},
                                     {"Accept-Language: ", language_current()},
                                     {"Content-Type: ", request->content_type},
                                     {"Authorization: Bearer ", request->bearer}};
    GStrv headers = g_new0(char *, G_N_ELEMENTS(values) + 1);
    for (gsize i = 0, count = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i][1])
            headers[count++] = g_strconcat(values[i][0], values[i][1], NULL);
    return headers;
}

static void read_body(Reply *reply, const char *text)
{
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    text += strspn(text, " \t\r\n");
    reply->is_web_page = *text == '<';
    reply->json = json_loads(text, 0, NULL);
    if (!reply->json && !reply->is_web_page && *text)
        reply->text = *text == '"' ? json_loads(text, JSON_DECODE_ANY, NULL) : json_string(text);
}

gboolean reply_check_secure(const char *url, GError **error)
{
    g_autofree char *label = url_label(url);
    return url_is_secure(url) ||
           fail(error, FAIL_USAGE,
                _("The account server %s does not use HTTPS, so nothing was sent to it. Its "
                  "address must begin with https://."),
                label);
}

gboolean reply_get(Http *http, const AccountRequest *request, Reply *reply, Progress *progress,
                   GError **error)
{
    reply->label = url_label(request->url);
    if (!reply_check_secure(request->url, error))
        return FALSE;

    g_auto(GStrv) headers = headers_of(request);
    HttpRequest sent = {
        .method = request->body ? "POST" : NULL,
        .url = request->url,
        .headers = (const char *const *)headers,
        .limit = ANSWER_MAX_SIZE,
        .timeout_ms = request->timeout_ms,
    };
    if (request->body)
        sent.body = g_bytes_get_data(request->body, &sent.body_size);
    g_autoptr(GError) cause = NULL;
    g_autoptr(HttpResponse) response = http_send(http, &sent, progress, &cause);
    if (fail_is(cause, FAIL_DAMAGED))
        cause->code = FAIL_NETWORK;
    if (!response)
        return fail_with(error, &cause);

    reply->status = response->status;
    reply->date = response->date;
    read_body(reply, g_bytes_get_data(response->body, NULL));
    g_autofree char *address = g_strndup(request->url, strcspn(request->url, "?#"));
    g_autofree char *path = NULL;
    g_uri_split(address, G_URI_FLAGS_ENCODED, NULL, NULL, NULL, NULL, &path, NULL, NULL, NULL);
    g_info("%s answered %s with %u", reply->label, path ? path : "", reply->status);
    return TRUE;
}

gboolean reply_is_success(const Reply *reply)
{
    return reply->status / 100 == 2 && !reply->is_web_page;
}

gboolean reply_fail_unanswered(const Reply *reply, GError **error)
{
    if (reply->status / 100 == 3)
        return fail(error, FAIL_NETWORK,
                    _("The account server %s redirects elsewhere, and passwords and tokens follow "
                      "no redirect. Tell the game's team."),
                    reply->label);
    if (reply->status >= 500 || reply->status == 429)
        return fail(error, FAIL_NETWORK,
                    _("The account server %s is busy or out of order (HTTP %u). Try again later."),
                    reply->label, reply->status);
    if (reply->status == 401 || reply->status == 403 || reply->status == 407 ||
        reply->status == 451)
        return fail(error, FAIL_NETWORK,
                    _("A firewall or a proxy seems to block the account server %s (HTTP %u). Try "
                      "another network, or without a VPN. If it lasts, sign in again or tell the "
                      "game's team."),
                    reply->label, reply->status);
    return fail(error, FAIL_NETWORK,
                _("The server %s does not answer as an account server should (HTTP %u). Try again "
                  "later, and "
                  "tell the game's team if it lasts."),
                reply->label, reply->status);
}

char *reply_token(const Reply *reply, const char *path)
{
    const char *token = json_string_value(answer_find(reply->json, path));
    if (!token || !*token || strlen(token) > TOKEN_MAX_SIZE)
        return NULL;
    for (const char *at = token; *at; at++) {
        if (!g_ascii_isprint(*at))
            return NULL;
    }
    return g_strdup(token);
}

gboolean reply_read_grant(const Reply *reply, const char *access, const char *refresh,
                          const char *life, Grant *grant)
{
    grant->access = reply_is_success(reply) ? reply_token(reply, access) : NULL;
    if (!grant->access)
        return FALSE;
    grant->refresh = refresh ? reply_token(reply, refresh) : NULL;
    grant->received = clock_system();
    grant->life = lifetime_read(answer_find(reply->json, life), reply->date, grant->access);
    return TRUE;
}
