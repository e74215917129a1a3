/*
 * Verified reading of the documents that a channel file leads to. Each is checked against its
 * hash before it is parsed, and against the reference that named it afterwards.
 */
#pragma once

#include "fetch/requests.h"
#include "format/channel.h"
#include "format/chunk_index.h"
#include "format/history.h"
#include "format/manifest.h"
#include "format/patch_table.h"
#include "format/record.h"
#include "format/route_map.h"

/* FAIL_DAMAGED, before any request, for a blob that is longer than `limit`. */
GBytes *repo_read_blob(const RepoSource *source, const Blob *blob, gsize limit, Progress *progress,
                       GError **error);

History *repo_read_history(const RepoSource *source, const Blob *blob, Progress *progress,
                           GError **error);
Record *repo_read_record(const RepoSource *source, const ReleaseRef *release, Progress *progress,
                         GError **error);
/* The second half of that, for a caller that keeps the record's bytes. */
Record *repo_parse_record(GBytes *bytes, const ReleaseRef *release, GError **error);
Manifest *repo_read_manifest(const RepoSource *source, const Record *record, Progress *progress,
                             GError **error);
ChunkIndex *repo_read_chunk_index(const RepoSource *source, const Record *record,
                                  Progress *progress, GError **error);
/* Appends the Chunk records of the pages (ChunkPage) to `chunks`, in the pages' order. */
MUST_CHECK gboolean repo_read_chunk_pages(const RepoSource *source, const GArray *pages,
                                          GArray *chunks, Progress *progress, GError **error);
RouteMap *repo_read_route_map(const RepoSource *source, const Blob *blob, Progress *progress,
                              GError **error);
/* Whether the error is that of a damaged or too new document, which another route may not need. */
gboolean repo_is_unusable(const GError *cause);
PatchTable *repo_read_patch_table(const RepoSource *source, const RecordPatch *patch,
                                  Progress *progress, GError **error);
/* Whether this launcher can apply it, in bounded memory. */
gboolean repo_segment_is_usable(const PatchSegment *segment);
/* The record's manifest, made from `old` (NULL for nothing) by the table's manifest segments. */
Manifest *repo_patch_manifest(const RepoSource *source, const Record *record,
                              const PatchTable *table, const Manifest *old, Progress *progress,
                              GError **error);
