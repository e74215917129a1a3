/*
 * Where a repository's objects come from: mirrors for a player, storage for the publisher.
 * Whatever the source, no byte is handed on before its hash has matched.
 */
#pragma once

#include "base/digest.h"
#include "base/progress.h"

/* `data` holds pieces[index].size bytes, and lasts until the function returns. */
typedef gboolean (*SourceDeliver)(gpointer user, guint index, const guint8 *data, GError **error);

/* The way to a source, as measured so far. All zero where requests cost next to nothing. */
typedef struct {
    double round_trip; /* seconds */
    double speed;      /* bytes a second; 0 while unknown */
    guint requests;    /* the most to have on their way at once */
    gboolean thrifty;  /* no bytes may be spent to save time */
} SourceLink;

typedef struct RepoSource {
    /*
     * Checks and delivers, in order, non-empty pieces that ascend within the one object at `path`
     * ("objects/xx/….bin"). Called from several threads, and may add the pieces' bytes to
     * `progress`. FAIL_DAMAGED for wrong or missing bytes.
     */
    gboolean (*fetch)(gpointer self, const char *path, const Piece *pieces, guint count,
                      SourceDeliver deliver, gpointer user, Progress *progress, GError **error);
    gpointer self;
    /* The same objects, from a source that keeps what it delivers for the next run; or NULL. */
    const struct RepoSource *keeping;
    /* How many of a piece's bytes an earlier run has fetched. May be NULL. */
    guint64 (*held)(gpointer self, const Piece *piece);
    SourceLink (*link)(gpointer self); /* may be NULL */
} RepoSource;

static inline SourceLink source_link(const RepoSource *source)
{
    return source->link ? source->link(source->self) : (SourceLink){0};
}

/* For pieces that a resumed download reads again, such as documents. */
static inline const RepoSource *source_keeping(const RepoSource *source)
{
    return source->keeping ? source->keeping : source;
}
