#include "format/blob.h"

void blob_append(Blob *blob, const Digest *hash, guint32 size)
{
    blob->parts = g_renew(BlobPart, blob->parts, blob->count + 1);
    blob->parts[blob->count++] = (BlobPart){*hash, size};
}

guint64 blob_size(const Blob *blob)
{
    guint64 size = 0;
    for (guint i = 0; i < blob->count; i++)
        size += blob->parts[i].size;
    return size;
}

Piece blob_piece(const Blob *blob, guint index)
{
    const BlobPart *part = &blob->parts[index];
    return (Piece){.object = part->hash, .hash = part->hash, .size = part->size};
}

gboolean blob_equal(const Blob *a, const Blob *b)
{
    if (a->count != b->count)
        return FALSE;
    for (guint i = 0; i < a->count; i++)
        if (a->parts[i].size != b->parts[i].size ||
            !digest_equal(&a->parts[i].hash, &b->parts[i].hash))
            return FALSE;
    return TRUE;
}

Blob blob_copy(const Blob *blob)
{
    return (Blob){g_memdup2(blob->parts, blob->count * sizeof(BlobPart)), blob->count};
}

void blob_clear(Blob *blob)
{
    g_free(blob->parts);
    *blob = (Blob){0};
}
