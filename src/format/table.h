/*
 * What the binary documents share: their opening, strings, counts and pieces. Records are blocks,
 * so a later writer can append fields to one, and sections to the document, that readers skip.
 */
#pragma once

#include "base/fail.h"
#include "base/wire.h"
#include "format/texts.h"

#define TABLE_FORMAT 1
#define TABLE_MAGIC_SIZE 4

typedef struct {
    const char *magic;
    const char *title; /* not yet translated */
    gsize max_size;
} TableKind;

/* Checks the size, magic, format and requirements, and leaves `in` at what follows them. */
MUST_CHECK gboolean table_open(const TableKind *kind, GBytes *bytes, Wire *in, GError **error);
GByteArray *table_begin(const TableKind *kind);

/* A number of records that take at least `least_size` bytes each, so it is safe to allocate for. */
MUST_CHECK gboolean table_count(const TableKind *kind, Wire *in, guint most, gsize least_size,
                                guint *count, GError **error);
/* Moves `record` to the end of `out` as a block, and leaves it empty for the next. */
void table_put_record(GByteArray *out, GByteArray *record);

/* Ends with a zero byte, so it can be used in place. "" once the reader is bad. */
const char *table_string(Wire *in);
void table_put_string(GByteArray *out, const char *text);
/* A list of languages and texts. Turns `in` bad for one that is not UTF-8. */
Texts *table_texts(Wire *in);
void table_put_texts(GByteArray *out, const Texts *texts);

/*
 * Pieces in sequence: an object is spelt out once and numbered from then on, and an offset counts
 * from the end of the last piece in that object. A zeroed PieceCoder is ready to read or to write.
 */
typedef struct {
    GPtrArray *objects;
    GHashTable *by_hash;
} PieceCoder;

/* The object, offset and size, but not the hash. Turns `in` bad for an empty or outlying piece. */
Piece piece_coder_read(PieceCoder *coder, Wire *in);
void piece_coder_put(PieceCoder *coder, GByteArray *out, const Piece *piece);
void piece_coder_clear(PieceCoder *coder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PieceCoder, piece_coder_clear)
