/* How the blocks of a container are packed, and packing them again bit for bit. */
#pragma once

#include "base/buffer.h"
#include "delta/delta.h"

/* Blocks are packed and unpacked in pages of this size. An LZ4 block is a single page. */
#define BLOCK_PAGE (1u << 20)
#define MAX_DEFLATE_PLAIN (16u << 20)
/* Even as literals, such a block fits a payload. */
#define MAX_DEFLATE_STORED (6u << 20)

/* These numbers are part of the format. */
typedef enum {
    PACKING_NONE,
    PACKING_LZ4,       /* LZ4_compress_default */
    PACKING_LZ4HC_12,  /* LZ4_compress_HC at level 12 */
    PACKING_DEFLATE_1, /* zlib's raw deflate at level 1; the other levels follow */
    PACKING_DEFLATE_6 = PACKING_DEFLATE_1 + 5,
    PACKING_DEFLATE_9 = PACKING_DEFLATE_1 + 8,
} Packing;

/* An LZ4 block of a Unity bundle, or an entry of a zip, where it is stored. */
typedef struct {
    DeltaRange stored;
    guint32 plain_size;
    Packing packing; /* a zip does not tell the level, so for deflate this is a guess */
} Block;

static inline gboolean packing_is_deflate(Packing packing)
{
    return packing >= PACKING_DEFLATE_1;
}

static inline guint32 packing_max_plain(Packing packing)
{
    return packing_is_deflate(packing) ? MAX_DEFLATE_PLAIN : BLOCK_PAGE;
}

gboolean block_sizes_fit(Packing packing, guint64 stored_size, guint64 plain_size);
/* Whether the block unpacks to exactly `plain_size` bytes. */
gboolean block_unpack(Packing packing, const guint8 *stored, gsize stored_size, guint8 *plain,
                      gsize plain_size);
/* About how long packing and unpacking take, in microseconds. */
guint64 packing_work(Packing packing, guint64 plain_size);
guint64 unpacking_work(Packing packing, guint64 plain_size);

/* Packs one block after another. */
typedef struct Packer Packer;

Packer *packer_new(DeltaWrite write, gpointer user);
void packer_free(Packer *packer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Packer, packer_free)

/* Takes a block's pages in order. Fails only when the write does, which abandons the block. */
MUST_CHECK gboolean packer_put(Packer *packer, Packing packing, const guint8 *page, gsize size,
                               gboolean is_last, GError **error);

/* Whether packing `plain` gives exactly `stored`. Stops soon after the first difference. */
gboolean packing_rebuilds(Packing packing, const guint8 *plain, gsize plain_size,
                          const guint8 *stored, gsize stored_size);

/* FALSE where the system's zlib is a look-alike that packs differently, as zlib-ng does. */
gboolean packing_has_zlib(void);
