/* One small document, from the first mirror whose answer is accepted. */
#pragma once

#include "net/early_document.h"

/* `date` is the server's clock as Unix time, or 0. Runs in the thread that called the fetch. */
typedef gboolean (*DocumentAccept)(gpointer user, GBytes *document, gint64 date, GError **error);

typedef struct {
    const char *path;
    gsize limit;           /* a longer answer is refused as FAIL_UNTRUSTED */
    gboolean optional;     /* the first word that it is not there gives FAIL_MISSING */
    DocumentAccept accept; /* or NULL; a refusal moves on to the next mirror */
    gpointer user;
    /* Or NULL. Gives a new User-Agent, or NULL, for one HTTP request and for no other. */
    char *(*agent)(gpointer user);
    /*
     * Or NULL. The path of a file that is certain to be there. A 400 or 403 means "missing" only if
     * that file can be had; else the error says that access is denied.
     */
    const char *witness;
    EarlyDocument *next;  /* or NULL; is started if this fetch has to wait */
    EarlyDocument *early; /* or NULL; for the same path and limit */
} DocumentFetch;

/*
 * A small JSON file that may change. When every mirror that answers is refused, gives the error of
 * `accept`, without waiting for the others; when they all lack the file, FAIL_MISSING. `date` may
 * be NULL; it is also set when an optional file is missing.
 */
GBytes *mirrors_fetch_document(Mirrors *mirrors, const DocumentFetch *fetch, gint64 *date,
                               Progress *progress, GError **error);
