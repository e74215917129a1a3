/* What may be said about an address, and what may be sent to it. */
#pragma once

#include <glib.h>

/* "host" or "host:port", or the folder of a file:// URL: all of it that a message may show. */
char *url_label(const char *url);
/* `path` is escaped and put after the path of `base`, whose query stays. */
char *url_join(const char *base, const char *path);
gboolean url_is_loopback(const char *url);
/* Whether a password may go there: over HTTPS, or over HTTP to this machine. */
gboolean url_is_private(const char *url);
