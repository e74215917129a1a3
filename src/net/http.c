#include "net/http_private.h"

#include "net/proxy.h"
#include "net/url.h"
#include "platform/system.h"

#define CONNECTIONS_KEPT 8L /* in each set: one for each mirror, and the account server's */

struct Http {
    Throttle throttle;
    GMutex mutex; /* guards all that follows */
    gboolean curl_started;
    GQueue idle;                /* CURLM, the last used first, as its connections are the warmest */
    char *proxy;                /* the setting, or NULL */
    GHashTable *system_proxies; /* server to ProxyLookup, as asking the system can be slow */
    Authorities *authorities;   /* NULL until the first request */
    char *last_mirror;
};

Http *http_new(void)
{
    Http *http = g_atomic_rc_box_new0(Http);
    throttle_init(&http->throttle);
    g_mutex_init(&http->mutex);
    http->system_proxies =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)proxy_lookup_free);
    return http;
}

Http *http_ref(Http *http)
{
    return g_atomic_rc_box_acquire(http);
}

static void http_clear(gpointer data)
{
    Http *http = data;
    while (!g_queue_is_empty(&http->idle))
        curl_multi_cleanup(g_queue_pop_head(&http->idle));
    authorities_free(http->authorities);
    g_hash_table_unref(http->system_proxies);
    g_free(http->last_mirror);
    g_free(http->proxy);
    g_mutex_clear(&http->mutex);
    throttle_clear(&http->throttle);
    /* No curl_global_cleanup: an abandoned name look-up may still run in a thread of libcurl's. */
}

void http_unref(Http *http)
{
    if (http)
        g_atomic_rc_box_release_full(http, http_clear);
}

static gboolean is_direct(const char *proxy)
{
    return !proxy || g_ascii_strcasecmp(proxy, PROXY_NONE) == 0;
}

gboolean http_check_proxy(const char *proxy, GError **error)
{
    if (is_direct(proxy))
        return TRUE;
    g_autoptr(Proxy) parsed = proxy_parse(proxy, error);
    return parsed != NULL;
}

gboolean http_set_proxy(Http *http, const char *proxy, GError **error)
{
    if (!http_check_proxy(proxy, error))
        return FALSE;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    g_free(http->proxy);
    http->proxy = g_strdup(proxy);
    g_hash_table_remove_all(http->system_proxies);
    return TRUE;
}

void http_set_speed_limit(Http *http, guint64 per_second)
{
    throttle_set(&http->throttle, per_second);
}

char *http_last_mirror(Http *http)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    return g_strdup(http->last_mirror);
}

void http_set_last_mirror(Http *http, const char *url)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    g_free(http->last_mirror);
    http->last_mirror = g_strdup(url);
}

Throttle *http_throttle(Http *http)
{
    return &http->throttle;
}

CURLM *http_borrow_connections(Http *http)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    if (!g_queue_is_empty(&http->idle))
        return g_queue_pop_head(&http->idle);
    if (!http->curl_started)
        http->curl_started = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    CURLM *connections = curl_multi_init();
    curl_multi_setopt(connections, CURLMOPT_MAXCONNECTS, CONNECTIONS_KEPT);
    return connections;
}

void http_return_connections(Http *http, CURLM *connections, gboolean warm)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    g_queue_push_nth(&http->idle, connections, warm ? 0 : -1);
}

static const char *proxy_of_system(Http *http, const char *url)
{
    g_autofree char *label = url_label(url);
    g_autofree char *server = g_strconcat(url_is_https(url) ? "https://" : "http://", label, NULL);
    if (!g_hash_table_contains(http->system_proxies, server))
        g_hash_table_insert(http->system_proxies, g_strdup(server), proxy_lookup_start(server));
    return proxy_lookup_answer(g_hash_table_lookup(http->system_proxies, server));
}

/* *proxy stays NULL for a direct connection. */
static gboolean choose_proxy(Http *http, const char *url, Proxy **proxy, GError **error)
{
    const char *text = http->proxy ? http->proxy : proxy_from_variables(url);
    if (!text)
        text = proxy_of_system(http, url);
    if (is_direct(text))
        return TRUE;
    *proxy = proxy_parse(text, NULL);
    if (!*proxy)
        return fail(error, FAIL_NETWORK,
                    _("The proxy that the system or a *_proxy variable names is not valid. Correct "
                      "it, or choose a proxy in the settings."));
    /* Another machine cannot reach our loopback, and must not see the passwords meant for it. */
    if (url_is_loopback(url) && !url_is_loopback((*proxy)->url))
        proxy_free(g_steal_pointer(proxy));
    return TRUE;
}

gboolean http_route(Http *http, CURL *easy, const char *url, char **proxy_label,
                    TrustAttempt *attempt, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    g_autoptr(Proxy) proxy = NULL;
    if (!choose_proxy(http, url, &proxy, error))
        return FALSE;
    curl_easy_setopt(easy, CURLOPT_PROXY, proxy ? proxy->url : "");
    if (proxy) {
        curl_easy_setopt(easy, CURLOPT_PROXYUSERNAME, proxy->user);
        curl_easy_setopt(easy, CURLOPT_PROXYPASSWORD, proxy->password);
    }
    if (http->proxy)
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    *proxy_label = proxy ? url_label(proxy->url) : NULL;

    /* Plain HTTP needs them too, as it may redirect to HTTPS. */
    if (!http->authorities)
        http->authorities = authorities_find(error);
    if (!http->authorities)
        return FALSE;
    g_autofree char *server = url_label(url);
    *attempt =
        authorities_apply(http->authorities, easy, server, proxy && url_is_https(proxy->url));
    return TRUE;
}

gboolean http_try_other_authorities(Http *http, CURL *easy, const char *server,
                                    TrustAttempt *attempt)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&http->mutex);
    return authorities_apply_next(http->authorities, easy, server, attempt);
}
