/* Which proxy a request goes through. */
#pragma once

#include "base/fail.h"

#define PROXY_NONE "none"

typedef struct {
    char *url;             /* without the next two, and so fit for messages */
    char *user, *password; /* or NULL */
} Proxy;

/* Takes what http_check_proxy describes, but PROXY_NONE. The error never repeats the text. */
Proxy *proxy_parse(const char *text, GError **error);
void proxy_free(Proxy *proxy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proxy, proxy_free)

/* What the usual variables say for this URL: PROXY_NONE when no_proxy lists it; NULL when unset. */
const char *proxy_from_variables(const char *url);
