/* The segments of one patch. What a segment's kind and payload mean is delta's business. */
#pragma once

#include "base/digest.h"
#include "base/fail.h"

#define PATCH_TABLE_MAX_SIZE (64u << 20)
#define PATCH_TABLE_MAX_SEGMENTS 500000
#define PATCH_TABLE_MAX_SOURCES 4000000 /* of all segments together */

typedef struct {
    guint64 offset, size;
} PatchRange;

typedef struct {
    guint32 kind;
    guint64 offset, size; /* of its output; the size is never 0 */
    Digest hash;          /* of its output */
    PatchRange *sources;  /* what it reads, roughly */
    guint source_count;
    Piece payload; /* of size 0 when it has none */
} PatchSegment;

/*
 * In a parsed table each list ascends by offset with no overlap, and no range overflows. Whether
 * the ranges lie inside the two releases is for the reader to check, which knows their sizes.
 */
typedef struct {
    GArray *manifest; /* PatchSegment: the old plain manifest to the new */
    GArray *contents; /* PatchSegment: the old content space to the new */
} PatchTable;

PatchTable *patch_table_new(void);
/* Adds a copy, sources and all, to one of a table's two lists, at its place by offset. */
void patch_table_add(GArray *list, const PatchSegment *segment);

PatchTable *patch_table_parse(GBytes *bytes, GError **error);
GBytes *patch_table_write(const PatchTable *table);
void patch_table_free(PatchTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PatchTable, patch_table_free)
