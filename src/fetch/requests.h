/* Turns pieces into requests: one after the other, or side by side as the link suggests. */
#pragma once

#include "fetch/source.h"

/* Whether one request should fetch both: `next` follows closely on `last` in the same object. */
gboolean repo_pieces_are_near(const Piece *last, const Piece *next);

/* One request for `count` pieces from `first` on, which ascend within one object. */
MUST_CHECK gboolean repo_read_run(const RepoSource *source, const Piece *pieces, guint first,
                                  guint count, SourceDeliver deliver, gpointer user,
                                  Progress *progress, GError **error);
/* Delivers any non-empty pieces in the given order, with one request for each run of neighbours. */
MUST_CHECK gboolean repo_read_pieces(const RepoSource *source, const Piece *pieces, guint count,
                                     SourceDeliver deliver, gpointer user, Progress *progress,
                                     GError **error);

/* Fetches `count` pieces from `first` on, which ascend within one object. Runs in any thread. */
typedef gboolean (*RequestJob)(gpointer user, guint first, guint count, GError **error);

/*
 * Gives each non-empty piece to exactly one job. Only pieces that follow each other in the list can
 * share one. Jobs start in the order of their first pieces' `ranks`, or with NULL in that of the
 * list. After a failure no job starts, and that first error is returned.
 */
MUST_CHECK gboolean requests_run(const RepoSource *source, const Piece *pieces,
                                 const guint64 *ranks, guint count, RequestJob job, gpointer user,
                                 Progress *progress, GError **error);

/* As repo_read_pieces, but side by side: `deliver` runs in any thread, and in any order. */
MUST_CHECK gboolean requests_read(const RepoSource *source, const Piece *pieces, guint count,
                                  SourceDeliver deliver, gpointer user, Progress *progress,
                                  GError **error);
