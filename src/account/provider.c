#include "account/provider.h"

#include "account/jwt.h"
#include "account/refusal.h"
#include "net/url.h"

#include <string.h>

#define BRIEF_TIMEOUT_MS 5000 /* for a call that the player can do without */
#define UNNAMED_USER "player"

static const char *const endpoint_keys[ENDPOINT_COUNT] = {
    "authorization_endpoint", "token_endpoint", "device_authorization_endpoint",
    "revocation_endpoint", "userinfo_endpoint"};

void provider_free(Provider *provider)
{
    if (!provider)
        return;
    for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++)
        g_free(provider->endpoints[endpoint]);
    g_free(provider->issuer);
    g_free(provider->scope);
    g_free(provider);
}

/* A channel's own server has them at the same paths, and never uses those of the profile's. */
static void take_named_endpoints(Provider *provider, const AccountServer *server)
{
    const ProfileAccount *shape = server->shape;
    const char *const named[ENDPOINT_COUNT] = {shape->authorization_endpoint, shape->token_endpoint,
                                               shape->device_endpoint, shape->revocation_endpoint,
                                               shape->userinfo_endpoint};
    g_autofree char *issuer = profile_issuer(shape);
    g_autofree char *own = url_join(issuer, "");
    g_autofree char *wanted = url_join(server->url, "");
    for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) {
        const char *url = named[endpoint];
        if (url && g_str_equal(own, wanted))
            provider->endpoints[endpoint] = g_strdup(url);
        else if (url && g_str_has_prefix(url, own))
            provider->endpoints[endpoint] = g_strconcat(wanted, url + strlen(own), NULL);
    }
}

/* Whether `value` is that text, or a list with it. */
static gboolean holds(const json_t *value, const char *text)
{
    for (gsize i = 0; i < json_array_size(value); i++)
        if (g_strcmp0(json_string_value(json_array_get(value, i)), text) == 0)
            return TRUE;
    return g_strcmp0(json_string_value(value), text) == 0;
}

/* A provider may refuse a scope that it does not know. */
static char *usual_scope(const json_t *supported)
{
    static const char *const wanted[] = {"profile", "email", "offline_access"};
    GString *scope = g_string_new("openid");
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++)
        if (!supported || holds(supported, wanted[i]))
            g_string_append_printf(scope, " %s", wanted[i]);
    return g_string_free(scope, FALSE);
}

static gboolean discover(Provider *provider, const char *issuer, gint64 timeout_ms,
                         Progress *progress, GError **error)
{
    g_autofree char *url = url_join(issuer, ".well-known/openid-configuration");
    const AccountRequest request = {.url = url, .timeout_ms = timeout_ms};
    g_auto(Reply) reply = {0};
    if (!reply_get(provider->http, &request, &reply, progress, error))
        return FALSE;
    if (!reply_is_success(&reply) && reply.status != 404)
        return reply_fail_unanswered(&reply, error);
    for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++)
        if (!provider->endpoints[endpoint])
            provider->endpoints[endpoint] = reply_token(&reply, endpoint_keys[endpoint]);
    provider->issuer = reply_token(&reply, "issuer");
    if (!provider->issuer || !provider->endpoints[ENDPOINT_TOKEN])
        return fail(error, FAIL_NETWORK,
                    _("The server %s does not describe an OpenID Connect provider at that address. "
                      "Tell the "
                      "game's team, who should check the issuer."),
                    reply.label);

    g_autofree char *claimed = url_join(provider->issuer, "");
    g_autofree char *expected = url_join(issuer, "");
    if (!g_str_equal(claimed, expected))
        return fail(error, FAIL_NETWORK,
                    _("The account server %s calls itself “%.200s”, which is not the issuer that "
                      "this game uses. Tell the game's team."),
                    reply.label, provider->issuer);
    provider->names_itself =
        json_is_true(answer_find(reply.json, "authorization_response_iss_parameter_supported"));
    if (!provider->scope)
        provider->scope = usual_scope(answer_find(reply.json, "scopes_supported"));
    return TRUE;
}

Provider *provider_find(const AccountServer *server, gint64 timeout_ms, Progress *progress,
                        GError **error)
{
    const ProfileAccount *shape = server->shape;
    if (!shape->client_id)
        return fail_null(error, FAIL_USAGE,
                         _("This game does not offer signing in through a browser. Sign in with "
                           "your name and password."));
    g_autoptr(Provider) provider = g_new0(Provider, 1);
    *provider = (Provider){server->http, shape->client_id, .scope = g_strdup(shape->scope)};
    take_named_endpoints(provider, server);
    if ((shape->issuer || !provider->endpoints[ENDPOINT_TOKEN]) &&
        !discover(provider, server->url, timeout_ms, progress, error))
        return NULL;
    if (!provider->scope)
        provider->scope = g_strdup("");

    for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) {
        const char *url = provider->endpoints[endpoint];
        if (url && !reply_check_secure(url, error))
            return NULL;
    }
    return g_steal_pointer(&provider);
}

char *provider_form(const Provider *provider, const char *const fields[][2])
{
    GString *form = g_string_new("client_id=");
    g_string_append_uri_escaped(form, provider->client_id, NULL, FALSE);
    for (gsize i = 0; fields[i][0]; i++) {
        if (!fields[i][1] || !*fields[i][1])
            continue;
        g_string_append_printf(form, "&%s=", fields[i][0]);
        g_string_append_uri_escaped(form, fields[i][1], NULL, FALSE);
    }
    return g_string_free(form, FALSE);
}

gboolean provider_post(const Provider *provider, Endpoint endpoint, const char *const fields[][2],
                       gint64 timeout_ms, Reply *reply, Progress *progress, GError **error)
{
    g_autofree char *form = provider_form(provider, fields);
    g_autoptr(GBytes) body = g_bytes_new(form, strlen(form));
    const AccountRequest request = {provider->endpoints[endpoint],
                                    "application/x-www-form-urlencoded", body,
                                    .timeout_ms = timeout_ms};
    return reply_get(provider->http, &request, reply, progress, error);
}

gboolean provider_read_grant(const Reply *reply, Grant *grant)
{
    return reply_read_grant(reply, "access_token", "refresh_token", "expires_in", grant);
}

const char *provider_error(const Reply *reply)
{
    const char *word = json_string_value(answer_find(reply->json, "error"));
    /* OAuth's words are in lower case. A gateway's "Forbidden" is none of them. */
    gboolean is_oauth = word && *word && !word[strspn(word, G_CSET_a_2_z "_")];
    return is_oauth && reply->status < 500 ? word : NULL;
}

/* The first of `keys` that has a text or a number; or NULL. */
static char *first_claim(const json_t *claims, const char *const *keys)
{
    for (; *keys; keys++) {
        const json_t *value = json_object_get(claims, *keys);
        if (json_is_integer(value))
            return g_strdup_printf("%" G_GINT64_FORMAT, (gint64)json_integer_value(value));
        g_autofree char *text =
            json_is_string(value) ? answer_tidy(json_string_value(value)) : NULL;
        if (text && *text)
            return g_steal_pointer(&text);
    }
    return NULL;
}

static json_t *ask_user_info(const Provider *provider, const Grant *grant, Progress *progress)
{
    const AccountRequest request = {provider->endpoints[ENDPOINT_USERINFO], .bearer = grant->access,
                                    .timeout_ms = BRIEF_TIMEOUT_MS};
    g_auto(Reply) reply = {0};
    if (!request.url || !reply_get(provider->http, &request, &reply, progress, NULL))
        return NULL;
    return reply_is_success(&reply) ? json_incref(reply.json) : NULL;
}

/* Its times are not checked: it has only just come, and this machine's clock may be wrong. */
static gboolean is_for_us(const Provider *provider, const json_t *claims, const char *nonce)
{
    return holds(json_object_get(claims, "iss"), provider->issuer) &&
           holds(json_object_get(claims, "aud"), provider->client_id) &&
           (!nonce || holds(json_object_get(claims, "nonce"), nonce));
}

char *provider_identify(const Provider *provider, const Reply *reply, const Grant *grant,
                        const char *nonce, Progress *progress, GError **error)
{
    static const char *const names[] = {
        "email", "preferred_username", "username", "login", "nickname", "name", NULL};
    static const char *const numbers[] = {"sub", "id", NULL};
    const char *id_token = json_string_value(answer_find(reply->json, "id_token"));
    g_autoptr(json_t) claims = jwt_claims(id_token);
    if (id_token && provider->issuer && !is_for_us(provider, claims, nonce))
        return fail_null(error, FAIL_SIGN_IN,
                         _("The account server %s answered for another sign-in than this one. Try "
                           "again, and tell the game's team if it lasts."),
                         reply->label);

    char *name = first_claim(claims, names);
    g_autoptr(json_t) info = name ? NULL : ask_user_info(provider, grant, progress);
    name = name ? name : first_claim(info, names);
    name = name ? name : first_claim(claims ? claims : info, numbers);
    return name ? name : g_strdup(UNNAMED_USER);
}

gboolean provider_refresh(const AccountServer *server, const char *refresh_token, gint64 timeout_ms,
                          Grant *grant, Progress *progress, GError **error)
{
    /* Any other word, such as "invalid_client", is a mistake that the studio can mend. */
    static const char *const endings[] = {"invalid_grant", "invalid_token", "access_denied",
                                          "bad_refresh_token", NULL};
    g_autoptr(Provider) provider = provider_find(server, timeout_ms, progress, error);
    const char *const fields[][2] = {
        {"grant_type", "refresh_token"}, {"refresh_token", refresh_token}, {NULL}};
    g_auto(Reply) reply = {0};
    if (!provider ||
        !provider_post(provider, ENDPOINT_TOKEN, fields, timeout_ms, &reply, progress, error))
        return FALSE;
    if (provider_read_grant(&reply, grant))
        return TRUE;
    const char *word = provider_error(&reply);
    if (!word)
        return reply_fail_unanswered(&reply, error);
    if (g_strv_contains(endings, word))
        return fail(error, FAIL_SIGN_IN, _("Your session has ended. Sign in again."));
    return fail(error, FAIL_NETWORK,
                _("The account server %s cannot renew your session now (%.60s). Try again later, "
                  "and tell the game's team if it lasts."),
                reply.label, word);
}

gboolean provider_revoke(const AccountServer *server, const Grant *grant, Progress *progress,
                         GError **error)
{
    g_autoptr(Provider) provider = provider_find(server, BRIEF_TIMEOUT_MS, progress, error);
    if (!provider || !provider->endpoints[ENDPOINT_REVOCATION])
        return provider != NULL;
    const char *const fields[][2] = {
        {"token", grant->refresh ? grant->refresh : grant->access},
        {"token_type_hint", grant->refresh ? "refresh_token" : "access_token"},
        {NULL},
    };
    g_auto(Reply) reply = {0};
    return provider_post(provider, ENDPOINT_REVOCATION, fields, BRIEF_TIMEOUT_MS, &reply, progress,
                         error) &&
           (reply.status / 100 == 2 || reply_fail_unanswered(&reply, error));
}
