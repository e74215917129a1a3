#include "engine/update/read_ahead.h"

#include "fetch/decrypt.h"
#include "fetch/documents.h"

void read_ahead_clear(ReadAhead *ahead)
{
    g_clear_pointer(&ahead->payloads, g_hash_table_unref);
}

/* FALSE when a segment has ended the run. */
static gboolean extend_run(GArray *run, const GArray *segments, gboolean encrypted)
{
    for (guint i = 0; i < segments->len; i++) {
        const PatchSegment *segment = &g_array_index(segments, PatchSegment, i);
        Piece piece = encrypted ? piece_as_encrypted(&segment->payload) : segment->payload;
        if (!repo_segment_is_usable(segment) ||
            (run->len && !repo_pieces_are_near(&g_array_index(run, Piece, run->len - 1), &piece)))
            return FALSE;
        g_array_append_val(run, piece);
    }
    return TRUE;
}

typedef struct {
    GHashTable *payloads;
    const Piece *pieces;
} AheadFetch;

static gboolean keep_payload(gpointer user, guint index, const guint8 *data, GError **error)
{
    const AheadFetch *fetch = user;
    const Piece *piece = &fetch->pieces[index];
    g_hash_table_insert(fetch->payloads, g_memdup2(&piece->hash, sizeof piece->hash),
                        g_bytes_new(data, piece->size));
    return TRUE;
}

gboolean read_ahead_fetch(ReadAhead *ahead, const RepoSource *stored, const PatchTable *table,
                          gboolean encrypted, guint64 room, Progress *progress, GError **error)
{
    read_ahead_clear(ahead);
    SourceLink link = source_link(stored);
    g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (link.round_trip && !link.thrifty && extend_run(run, table->manifest, encrypted))
        extend_run(run, table->contents, encrypted);
    if (run->len <= table->manifest->len)
        return TRUE;
    const Piece *first = (const Piece *)run->data, *last = first + run->len - 1;
    if ((guint64)last->offset + last->size - first->offset > room)
        return TRUE;

    ahead->payloads =
        g_hash_table_new_full(digest_hash, digest_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GError) cause = NULL;
    return repo_read_run(stored, first, 0, run->len, keep_payload,
                         &(AheadFetch){ahead->payloads, first}, progress, &cause) ||
           fail_is(cause, FAIL_DAMAGED) || fail_with(error, &cause);
}

const guint8 *read_ahead_find(const ReadAhead *ahead, const Piece *piece)
{
    GBytes *bytes = ahead->payloads ? g_hash_table_lookup(ahead->payloads, &piece->hash) : NULL;
    return bytes && g_bytes_get_size(bytes) == piece->size ? g_bytes_get_data(bytes, NULL) : NULL;
}
