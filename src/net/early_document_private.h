/* What the fetches of documents do with an early request. */
#pragma once

#include "net/document_request.h"
#include "net/early_document.h"

/* Asks that server in the background. Only the first call does anything. */
void early_document_start(EarlyDocument *early, Mirror *mirror);
/*
 * Hands over the request, and in place of the unused `*group` the one that it runs in. NULL when a
 * new request to `mirror` is as good, and at every later call.
 */
DocumentRequest *early_document_take(EarlyDocument *early, const Mirror *mirror,
                                     TransferGroup **group);
/* After that: asks the same mirror again in the background, only to show it this User-Agent. */
void early_document_repeat(EarlyDocument *early, const char *agent);
