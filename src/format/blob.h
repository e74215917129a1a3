/* A document that is stored as whole objects, end to end. A zeroed Blob is empty. */
#pragma once

#include "base/digest.h"

#define OBJECT_MAX_SIZE (64u << 20)
#define BLOB_MAX_PARTS 1024

typedef struct {
    Digest hash;
    guint32 size; /* 1 to OBJECT_MAX_SIZE */
} BlobPart;

typedef struct {
    BlobPart *parts;
    guint count;
} Blob;

void blob_append(Blob *blob, const Digest *hash, guint32 size);
guint64 blob_size(const Blob *blob);
/* A part as the piece that covers its whole object. */
Piece blob_piece(const Blob *blob, guint index);
gboolean blob_equal(const Blob *a, const Blob *b);
Blob blob_copy(const Blob *blob);
void blob_clear(Blob *blob);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blob, blob_clear)
