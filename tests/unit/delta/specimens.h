/* Made-up files of the kinds that games ship. The same arguments give the same bytes. */
#pragma once

#include <glib.h>

/* Each appends to `out`, and gives it. */
GByteArray *add_noise(GByteArray *out, guint32 seed, gsize size);
GByteArray *add_prose(GByteArray *out, guint32 seed, gsize size);
GByteArray *add_zeros(GByteArray *out, gsize size);

/* A copy with `count` edits: changed bytes, insertions, deletions, and runs copied elsewhere. */
GByteArray *edited_copy(const GByteArray *original, guint32 seed, guint count);

typedef enum {
    PROGRAM_PE,
    PROGRAM_ELF,
} ProgramFormat;

/*
 * Functions that call each other, pointers to them, their unwinding tables and, for ELF, symbols.
 * Each later `version` adds some functions and makes some longer, which moves all that follow.
 */
GByteArray *add_program(GByteArray *out, ProgramFormat format, guint32 seed, guint functions,
                        guint version);

typedef struct {
    guint block_size;
    int level; /* of LZ4HC; 0 for plain LZ4 */
    gboolean info_at_end, blocks_aligned;
    gboolean version_6; /* which aligns nothing */
} BundleStyle;

GByteArray *add_bundle(GByteArray *out, const GByteArray *contents, BundleStyle style);

typedef struct {
    int level;             /* of zlib */
    gboolean sizes_follow; /* the local header lacks them, as Java writes it */
    gboolean foreign;      /* packed as zlib's defaults never pack */
} ZipStyle;

/* A local header and the deflated contents. Nothing reads a central directory. */
GByteArray *add_zip_entry(GByteArray *out, const GByteArray *contents, ZipStyle style);

/* Records of eight bytes, in which each later `version` changes a field as the one before it says.
 */
GByteArray *add_records(GByteArray *out, guint32 seed, guint count, guint version);
/* Something like x86 code: calls to a few places, with other bytes between them. */
GByteArray *add_calls(GByteArray *out, guint32 seed, guint count);
