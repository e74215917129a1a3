#include "engine/update/read_ahead.h"

#include "fetch/decrypt.h"
#include "fetch/documents.h"

/* FALSE when the piece does not belong to the run. */
static gboolean extend_run(GArray *run, const Piece *plain, gboolean encrypted)
{
    Piece piece = encrypted ? piece_as_encrypted(plain) : *plain;
    if (!plain->size ||
        (run->len && !repo_pieces_are_near(&g_array_index(run, Piece, run->len - 1), &piece)))
        return FALSE;
    g_array_append_val(run, piece);
    return TRUE;
}

static gboolean add_segments(GArray *run, const GArray *segments, gboolean encrypted)
{
    for (guint i = 0; i < segments->len; i++) {
        const PatchSegment *segment = &g_array_index(segments, PatchSegment, i);
        if (!repo_segment_is_usable(segment) || !extend_run(run, &segment->payload, encrypted))
            return FALSE;
    }
    return TRUE;
}

/* Keeps only `count` pieces of a run that is longer than `room`. */
static void cut_if_long(GArray *run, guint64 room, guint count)
{
    if (run->len <= count)
        return;
    const Piece *first = (const Piece *)run->data, *last = first + run->len - 1;
    if ((guint64)last->offset + last->size - first->offset > MIN(room, READ_AHEAD_MAX_BYTES))
        g_array_set_size(run, count);
}

ReadAhead read_ahead_of_patch(const PatchTable *table, gboolean encrypted, guint64 room)
{
    GArray *run = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (room && add_segments(run, table->manifest, encrypted))
        add_segments(run, table->contents, encrypted);
    cut_if_long(run, room, table->manifest->len);
    cut_if_long(run, room, 0);
    return (ReadAhead){run};
}

ReadAhead read_ahead_of_blob(const Blob *blob, gboolean encrypted, guint64 room)
{
    GArray *run = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (blob->count == 1) {
        Piece piece = blob_piece(blob, 0);
        extend_run(run, &piece, encrypted);
    }
    cut_if_long(run, room, 0);
    return (ReadAhead){run};
}

void read_ahead_clear(ReadAhead *ahead)
{
    g_clear_pointer(&ahead->run, g_array_unref);
    g_clear_pointer(&ahead->payloads, g_hash_table_unref);
}

static gboolean keep_payload(gpointer user, guint index, const guint8 *data, GError **error)
{
    const ReadAhead *ahead = user;
    Piece *piece = &g_array_index(ahead->run, Piece, index);
    g_hash_table_insert(ahead->payloads, &piece->hash, g_bytes_new(data, piece->size));
    return TRUE;
}

gboolean read_ahead_fetch(ReadAhead *ahead, const RepoSource *stored, Progress *progress,
                          GError **error)
{
    ahead->payloads =
        g_hash_table_new_full(digest_hash, digest_equal, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GError) cause = NULL;
    return repo_read_pieces(stored, (const Piece *)ahead->run->data, ahead->run->len, keep_payload,
                            ahead, progress, &cause) ||
           fail_is(cause, FAIL_DAMAGED) || fail_with(error, &cause);
}

const guint8 *read_ahead_find(const ReadAhead *ahead, const Piece *piece)
{
    GBytes *bytes = ahead->payloads ? g_hash_table_lookup(ahead->payloads, &piece->hash) : NULL;
    return bytes && g_bytes_get_size(bytes) == piece->size ? g_bytes_get_data(bytes, NULL) : NULL;
}
