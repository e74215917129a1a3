#include "fetch/documents.h"

#include "base/wire.h"
#include "delta/apply.h"
#include "delta/delta.h"

#include <string.h>

static gboolean fail_mismatch(GError **error)
{
    return fail(error, FAIL_DAMAGED,
                _("The published release is damaged: its documents contradict each other or pass "
                  "their size limits. Tell the game's developers."));
}

typedef struct {
    GByteArray *bytes;
    guint32 size;
} Collection;

static gboolean collect(gpointer user, guint index, const guint8 *data, GError **error)
{
    const Collection *collection = user;
    g_byte_array_append(collection->bytes, data, collection->size);
    return TRUE;
}

GBytes *repo_read_blob(const RepoSource *source, const Blob *blob, gsize limit, Progress *progress,
                       GError **error)
{
    if (blob_size(blob) > limit) {
        fail_mismatch(error);
        return NULL;
    }
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (guint i = 0; i < blob->count; i++) {
        Piece piece = blob_piece(blob, i);
        if (!repo_read_pieces(source_keeping(source), &piece, 1, collect,
                              &(Collection){bytes, piece.size}, progress, error))
            return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

History *repo_read_history(const RepoSource *source, const Blob *blob, Progress *progress,
                           GError **error)
{
    g_autoptr(GBytes) bytes = repo_read_blob(source, blob, HISTORY_MAX_SIZE, progress, error);
    return bytes ? history_parse(bytes, error) : NULL;
}

Record *repo_parse_record(GBytes *bytes, const ReleaseRef *release, GError **error)
{
    g_autoptr(Record) record = record_parse(bytes, error);
    if (record && (!digest_equal(&record->manifest_id, &release->manifest) ||
                   !g_str_equal(record->version, release->version))) {
        fail_mismatch(error);
        return NULL;
    }
    return g_steal_pointer(&record);
}

Record *repo_read_record(const RepoSource *source, const ReleaseRef *release, Progress *progress,
                         GError **error)
{
    g_autoptr(GBytes) bytes =
        repo_read_blob(source, &release->record, RECORD_MAX_SIZE, progress, error);
    return bytes ? repo_parse_record(bytes, release, error) : NULL;
}

Manifest *repo_read_manifest(const RepoSource *source, const Record *record, Progress *progress,
                             GError **error)
{
    g_autoptr(GBytes) packed =
        repo_read_blob(source, &record->manifest, MANIFEST_MAX_SIZE, progress, error);
    return packed ? manifest_unpack(packed, &record->manifest_id, record->manifest_size, error)
                  : NULL;
}

ChunkIndex *repo_read_chunk_index(const RepoSource *source, const Record *record,
                                  Progress *progress, GError **error)
{
    g_autoptr(GBytes) bytes =
        repo_read_blob(source, &record->chunk_index, CHUNK_INDEX_MAX_SIZE, progress, error);
    return bytes ? chunk_index_parse(bytes, error) : NULL;
}

typedef struct {
    const Piece *pieces;
    GPtrArray *copies; /* one place for each piece */
} PageReading;

static gboolean copy_page(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PageReading *reading = user;
    reading->copies->pdata[index] = g_memdup2(data, reading->pieces[index].size);
    return TRUE;
}

gboolean repo_read_chunk_pages(const RepoSource *source, const GArray *pages, GArray *chunks,
                               Progress *progress, GError **error)
{
    const ChunkPage *all = (const ChunkPage *)pages->data;
    g_autofree Piece *pieces = g_new(Piece, pages->len);
    for (guint i = 0; i < pages->len; i++)
        pieces[i] = all[i].piece;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(copies, (gint)pages->len);
    if (!requests_read(source_keeping(source), pieces, pages->len, copy_page,
                       &(PageReading){pieces, copies}, progress, error))
        return FALSE;
    for (guint i = 0; i < pages->len; i++) {
        g_autofree guint8 *data = g_steal_pointer(&copies->pdata[i]);
        if (!chunk_page_parse(&all[i], data, chunks, error))
            return FALSE;
    }
    return TRUE;
}

RouteMap *repo_read_route_map(const RepoSource *source, const Blob *blob, Progress *progress,
                              GError **error)
{
    g_autoptr(GBytes) bytes = repo_read_blob(source, blob, ROUTE_MAP_MAX_SIZE, progress, error);
    return bytes ? route_map_parse(bytes, error) : NULL;
}

gboolean repo_is_unusable(const GError *cause)
{
    return fail_is(cause, FAIL_DAMAGED) || fail_is(cause, FAIL_TOO_OLD);
}

PatchTable *repo_read_patch_table(const RepoSource *source, const RecordPatch *patch,
                                  Progress *progress, GError **error)
{
    g_autoptr(GBytes) bytes =
        repo_read_blob(source, &patch->table, PATCH_TABLE_MAX_SIZE, progress, error);
    return bytes ? patch_table_parse(bytes, error) : NULL;
}

gboolean repo_segment_is_usable(const PatchSegment *segment)
{
    return delta_kind_is_known(segment->kind) && segment->payload.size &&
           segment->payload.size <= DELTA_MAX_PAYLOAD;
}

typedef struct {
    DeltaApplier *applier;
    DeltaInput old, new;
    const PatchSegment *segment;
    guint8 *at;
} ManifestPatching;

static gboolean write_manifest(gpointer user, const guint8 *data, gsize size, GError **error)
{
    ManifestPatching *patching = user;
    memcpy(patching->at, data, size);
    patching->at += size;
    return TRUE;
}

static gboolean apply_to_manifest(gpointer user, guint index, const guint8 *payload, GError **error)
{
    ManifestPatching *patching = user;
    const DeltaJob job = {
        .kind = patching->segment->kind,
        .size = patching->segment->size,
        .payload = payload,
        .payload_size = patching->segment->payload.size,
        .old = &patching->old,
        .new = &patching->new,
        .write = write_manifest,
        .user = patching,
    };
    return delta_apply(patching->applier, &job, error);
}

static gboolean patch_plain_manifest(const RepoSource *source, const GArray *segments, GBytes *old,
                                     guint8 *plain, gsize size, Progress *progress, GError **error)
{
    g_autoptr(DeltaApplier) applier = delta_applier_new();
    ManifestPatching patching = {
        .applier = applier,
        .old = delta_input_over(g_bytes_get_data(old, NULL), g_bytes_get_size(old)),
        .new = delta_input_over(plain, size),
    };
    for (gboolean reads_new = FALSE; reads_new <= TRUE; reads_new++) {
        for (guint i = 0; i < segments->len; i++) {
            const PatchSegment *segment = &g_array_index(segments, PatchSegment, i);
            if (!repo_segment_is_usable(segment) ||
                !range_fits(segment->offset, segment->size, size))
                return fail_mismatch(error);
            patching.segment = segment;
            patching.at = plain + segment->offset;
            if (!delta_kind_reads_new(segment->kind) == !reads_new &&
                !repo_read_pieces(source, &segment->payload, 1, apply_to_manifest, &patching,
                                  progress, error))
                return FALSE;
        }
    }
    return TRUE;
}

Manifest *repo_patch_manifest(const RepoSource *source, const Record *record,
                              const PatchTable *table, const Manifest *old, Progress *progress,
                              GError **error)
{
    gsize size = (gsize)MIN(record->manifest_size, MANIFEST_MAX_SIZE);
    guint8 *data = g_malloc0(size);
    g_autoptr(GBytes) plain = g_bytes_new_take(data, size);
    g_autoptr(GBytes) before = old ? g_bytes_ref(old->plain) : g_bytes_new_static("", 0);
    if (!patch_plain_manifest(source_keeping(source), table->manifest, before, data, size, progress,
                              error))
        return NULL;
    Digest id = digest_of_bytes(plain);
    if (!digest_equal(&id, &record->manifest_id)) {
        fail_mismatch(error);
        return NULL;
    }
    return manifest_parse(plain, error);
}
