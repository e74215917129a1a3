/*
 * libcurl's failures in the user's words. libcurl's own messages are never passed on: they are in
 * English, and some repeat the URL. `server` and `proxy` are labels, and `proxy` may be NULL.
 */
#pragma once

#include "net/fault.h"

#include <curl/curl.h>

/* NULL when the exchange went well. `detail` is the handle's error buffer. */
Fault *diagnose(CURL *easy, CURLcode result, const char *detail, const char *server,
                const char *proxy);
Fault *diagnose_silence(const char *server, const char *proxy);
