/* What the rest of the module needs of an Http. */
#pragma once

#include "net/http.h"
#include "net/throttle.h"
#include "net/tls.h"

#include <curl/curl.h>

/* A set of open connections, for one thread until it is given back. */
CURLM *http_borrow_connections(Http *http);
/* A set that is not `warm` has no connection worth using, and is lent again last. */
void http_return_connections(Http *http, CURLM *connections, gboolean warm);

/* Sets the proxy and the trusted authorities. *proxy_label gets NULL for a direct connection. */
MUST_CHECK gboolean http_route(Http *http, CURL *easy, const char *url, char **proxy_label,
                               TrustAttempt *attempt, GError **error);
/* After a refused certificate: TRUE when the handle should be run again. See tls.h. */
gboolean http_try_other_authorities(Http *http, CURL *easy, const char *server,
                                    TrustAttempt *attempt);
Throttle *http_throttle(Http *http);
void http_set_last_mirror(Http *http, const char *url);
