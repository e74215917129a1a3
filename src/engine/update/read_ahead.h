/*
 * The payloads of a small patch, fetched with one request and kept in memory as they are stored.
 *
 * Which segments are wanted is known only once the patch has made the manifest. On a distant link,
 * waiting for that would cost more than the few that may not be.
 */
#pragma once

#include "fetch/source.h"
#include "format/patch_table.h"

typedef struct {
    GHashTable *payloads; /* hash to GBytes; NULL while it is empty */
} ReadAhead;

void read_ahead_clear(ReadAhead *ahead);

/*
 * Replaces what it holds with the table's first payloads, as far as they are neighbours in one
 * object. It fetches nothing from a nearby or thrifty source, or if they are more than `room`
 * bytes. Damage is left for the payload's reader to find.
 */
MUST_CHECK gboolean read_ahead_fetch(ReadAhead *ahead, const RepoSource *stored,
                                     const PatchTable *table, gboolean encrypted, guint64 room,
                                     Progress *progress, GError **error);
/* The piece's checked bytes, or NULL. */
const guint8 *read_ahead_find(const ReadAhead *ahead, const Piece *piece);
