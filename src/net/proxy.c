#include "net/proxy.h"

#include "net/url.h"

#include <string.h>

/* In libcurl's spelling, or NULL. */
static const char *known_scheme(const char *scheme)
{
    static const char *const schemes[] = {"http",    "https",  "socks4",
                                          "socks4a", "socks5", "socks5h"};
    for (gsize i = 0; i < G_N_ELEMENTS(schemes); i++) {
        if (g_ascii_strcasecmp(scheme, schemes[i]) == 0)
            return schemes[i];
    }
    /* GNOME's settings export this one. */
    return g_ascii_strcasecmp(scheme, "socks") == 0 ? "socks5h" : NULL;
}

/* People paste passwords as they are, so a "%" that escapes nothing stands for itself. */
static char *unescape(const char *start, const char *end)
{
    char *text = g_uri_unescape_segment(start, end, NULL);
    return text ? text : g_strndup(start, (gsize)(end - start));
}

static void read_credentials(Proxy *proxy, const char *start, const char *end)
{
    const char *colon = memchr(start, ':', (gsize)(end - start));
    proxy->user = unescape(start, colon ? colon : end);
    proxy->password = unescape(colon ? colon + 1 : end, end);
}

Proxy *proxy_parse(const char *text, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *scheme = "http";
    const char *rest = trimmed;
    char *divider = strstr(trimmed, "://");
    if (divider) {
        *divider = '\0';
        scheme = known_scheme(trimmed);
        rest = divider + strlen("://");
    }
    const char *at = strrchr(rest, '@');
    const char *address = at ? at + 1 : rest;

    g_autoptr(Proxy) proxy = g_new0(Proxy, 1);
    proxy->url = g_strconcat(scheme ? scheme : "", "://", address, NULL);
    g_autofree char *host = url_host(proxy->url);
    const char *tail = address + strcspn(address, "/?# ");
    if (!scheme || !host || (*tail && !g_str_equal(tail, "/")))
        return fail_null(error, FAIL_USAGE,
                         _("The proxy's address is not valid. Write it as http://HOST:PORT or "
                           "socks5://USER:PASSWORD@HOST:PORT, or write “none”."));
    if (at)
        read_credentials(proxy, rest, at);
    return g_steal_pointer(&proxy);
}

void proxy_free(Proxy *proxy)
{
    if (!proxy)
        return;
    g_free(proxy->url);
    g_free(proxy->user);
    g_free(proxy->password);
    g_free(proxy);
}

/* Either spelling, the lower case first. */
static const char *variable(const char *name)
{
    g_autofree char *upper = g_ascii_strup(name, -1);
    const char *value = g_getenv(name);
    if (!value || !*value)
        value = g_getenv(upper);
    return value && *value ? value : NULL;
}

/* Hosts and their domains only: libcurl reads the variable too, and adds address ranges. */
static gboolean is_exempt(const char *url, const char *no_proxy)
{
    g_autofree char *host = url_host(url);
    g_autofree char *dotted_host = g_strconcat(".", host, NULL);
    g_autofree char *list = g_ascii_strdown(no_proxy, -1);
    g_auto(GStrv) names = g_strsplit_set(list, ", ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *domain = g_strconcat(".", *name + strspn(*name, "*."), NULL);
        if (g_str_equal(*name, "*") || (**name && g_str_has_suffix(dotted_host, domain)))
            return TRUE;
    }
    return FALSE;
}

const char *proxy_from_variables(const char *url)
{
    const char *no_proxy = variable("no_proxy");
    if (no_proxy && is_exempt(url, no_proxy))
        return PROXY_NONE;
    const char *proxy = variable(url_is_https(url) ? "https_proxy" : "http_proxy");
    return proxy ? proxy : variable("all_proxy");
}
