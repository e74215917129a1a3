/*
 * A request that is made beside another, for a document that cannot be judged until that other has
 * come. It starts only once the other has to wait, so it saves a distant link a round trip and
 * leaves a nearby one with one connection.
 *
 *   early_document_new -> a fetch that names it as `next` -> the one that names it as `early` ->
 * free
 */
#pragma once

#include "net/mirrors.h"

typedef struct EarlyDocument EarlyDocument;

/* The mirrors and the Progress must outlive it. */
EarlyDocument *early_document_new(Mirrors *mirrors, const char *path, gsize limit,
                                  Progress *progress);
/* Drops a request that was not used. Waits about a second at most for early_document_repeat. */
void early_document_free(EarlyDocument *early);
