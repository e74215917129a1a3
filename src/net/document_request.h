/* One try at one mirror for a small document, whose body is collected in memory. */
#pragma once

#include "net/failover.h"

typedef struct {
    Mirrors *mirrors;
    Mirror *mirror;
    gsize limit;
    GString *body;
    gboolean too_long;
    Transfer *transfer; /* NULL for a folder, which answers at once */
    Fault *folder_fault;
} DocumentRequest;

typedef struct {
    const char *path;
    gsize limit;
    RequestMode mode;
    const char *agent; /* a User-Agent in place of the usual one, or NULL */
    gint64 time_left;  /* microseconds, when in a hurry; else G_MAXINT64 */
} DocumentOrder;

DocumentRequest *document_request_start(Mirrors *mirrors, Mirror *mirror, TransferGroup *group,
                                        const DocumentOrder *order, Progress *progress);
gboolean document_request_is_done(const DocumentRequest *request);
void document_request_free(DocumentRequest *request);
