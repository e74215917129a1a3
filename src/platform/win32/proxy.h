/* The two lists in Windows' proxy settings. Either may be NULL. */
#pragma once

#include <glib.h>
#include <wchar.h>

/* From "host:port", or "http=host:port;https=host:port;socks=host:port". NULL for none. */
char *proxy_list_choose(const wchar_t *list, const char *scheme);
/* From "*.example.com;10.*;<local>". `host` is in lower case. */
gboolean proxy_list_bypasses(const wchar_t *list, const char *host);
