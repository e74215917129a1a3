#include "fetch/documents.h"

#include "base/wire.h"
#include "delta/apply.h"
#include "delta/delta.h"

#include <string.h>

/* Skipping this much costs about what another request does. */
#define NEAR_BYTES 16384

gboolean repo_pieces_are_near(const Piece *last, const Piece *next)
{
    guint64 end = (guint64)last->offset + last->size;
    return digest_equal(&last->object, &next->object) && next->offset >= end &&
           next->offset - end <= NEAR_BYTES;
}

typedef struct {
    SourceDeliver deliver;
    gpointer user;
    guint first;
} PieceRun;

static gboolean deliver_from_run(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PieceRun *run = user;
    return run->deliver(run->user, run->first + index, data, error);
}

gboolean repo_read_pieces(const RepoSource *source, const Piece *pieces, guint count,
                          SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    for (guint first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && repo_pieces_are_near(&pieces[end - 1], &pieces[end]))
            end++;
        g_autofree char *path = path_of_object(&pieces[first].object);
        if (!source->fetch(source->self, path, pieces + first, end - first, deliver_from_run,
                           &(PieceRun){deliver, user, first}, progress, error))
            return FALSE;
    }
    return TRUE;
}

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
    const ChunkPage *pages;
    GArray *chunks;
} PageReading;

static gboolean parse_page(gpointer user, guint index, const guint8 *data, GError **error)
{
    const PageReading *reading = user;
    return chunk_page_parse(&reading->pages[index], data, reading->chunks, error);
}

gboolean repo_read_chunk_pages(const RepoSource *source, const ChunkIndex *index, guint first,
                               guint count, GArray *chunks, Progress *progress, GError **error)
{
    g_assert(range_fits(first, count, index->pages->len));
    if (!count)
        return TRUE;
    const ChunkPage *pages = &g_array_index(index->pages, ChunkPage, first);
    g_autofree Piece *pieces = g_new(Piece, count);
    for (guint i = 0; i < count; i++)
        pieces[i] = pages[i].piece;
    return repo_read_pieces(source_keeping(source), pieces, count, parse_page,
                            &(PageReading){pages, chunks}, progress, error);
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
