/*
 * Pieces that are likely to be read soon, fetched with one request and kept in memory as they are
 * stored. Which segments of a patch are wanted is known only once it has made the manifest. On a
 * distant link, waiting for that would cost more than the few that may not be.
 */
#pragma once

#include "fetch/source.h"
#include "format/patch_table.h"
#include "format/record.h"

#define READ_AHEAD_MAX_BYTES (4u << 20)

typedef struct {
    GArray *run;          /* Piece: neighbours in one object, as they are stored */
    GHashTable *payloads; /* hash to GBytes; NULL until the fetch */
} ReadAhead;

/*
 * The patch's first payloads, as far as they are neighbours. If those are more than `room` bytes,
 * only the manifest's.
 */
ReadAhead read_ahead_of_patch(const PatchTable *table, gboolean encrypted, guint64 room);
/* Nothing, for a blob of more than `room` bytes. */
ReadAhead read_ahead_of_blob(const Blob *blob, gboolean encrypted, guint64 room);
void read_ahead_clear(ReadAhead *ahead);

/* Damage is left for the piece's reader to find. */
MUST_CHECK gboolean read_ahead_fetch(ReadAhead *ahead, const RepoSource *stored, Progress *progress,
                                     GError **error);
/* The piece's checked bytes, or NULL. */
const guint8 *read_ahead_find(const ReadAhead *ahead, const Piece *piece);
