/* SHA-256, the only hash that Outrider trusts. */
#pragma once

#include <glib.h>

#define DIGEST_SIZE 32

typedef struct {
    guint8 bytes[DIGEST_SIZE];
} Digest;

/* Returned by value, so that `digest_hex(&digest).text` can stand in an argument list. */
typedef struct {
    char text[2 * DIGEST_SIZE + 1];
} DigestHex;

/* A run of bytes inside a repository's object, with the hash that those bytes must have. */
typedef struct {
    Digest object;
    Digest hash;
    guint32 offset;
    guint32 size;
} Piece;

Digest digest_of(const void *data, gsize size);
Digest digest_of_bytes(GBytes *bytes);
DigestHex digest_hex(const Digest *digest);
/* Takes exactly 64 lower-case hexadecimal digits. */
gboolean digest_parse(const char *text, Digest *digest);

/* These two fit a GHashTable whose keys point to digests. */
gboolean digest_equal(gconstpointer a, gconstpointer b);
guint digest_hash(gconstpointer digest);

typedef struct Hasher Hasher;

Hasher *hasher_new(void);
void hasher_add(Hasher *hasher, const void *data, gsize size);
/* Leaves the hasher ready for new data. */
Digest hasher_finish(Hasher *hasher);
void hasher_free(Hasher *hasher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hasher, hasher_free)
