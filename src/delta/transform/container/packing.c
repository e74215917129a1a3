#include "delta/transform/container/packing.h"

#include "base/wire.h"
#include "delta/transform/container/inflater.h"

#include <lz4.h>
#include <lz4hc.h>
#define ZLIB_CONST
#include <zlib.h>

#define HC_LEVEL 12
#define DEFLATE_MEMORY_LEVEL 8
#define DEFLATE_OUTPUT (32u << 10)

#define PROBE_SIZE 6000
#define PROBE_CRC 0x47777484u

struct Packer {
    DeltaWrite write;
    gpointer user;
    Buffer packed;
    gboolean deflating; /* `stream` is in the middle of a block */
    z_stream stream;
};

gboolean block_sizes_fit(Packing packing, guint64 stored_size, guint64 plain_size)
{
    return stored_size && plain_size && plain_size <= packing_max_plain(packing) &&
           stored_size <= (packing_is_deflate(packing) ? MAX_DEFLATE_STORED : BLOCK_PAGE);
}

gboolean block_unpack(Packing packing, const guint8 *stored, gsize stored_size, guint8 *plain,
                      gsize plain_size)
{
    if (!packing_is_deflate(packing))
        return LZ4_decompress_safe((const char *)stored, (char *)plain, (int)stored_size,
                                   (int)plain_size) == (int)plain_size;
    DeltaInput input = delta_input_over(stored, stored_size);
    g_autoptr(Inflater) inflater = inflater_new(&input, (DeltaRange){0, stored_size});
    gsize size = 0;
    return inflater_read(inflater, plain, plain_size, &size, NULL) && size == plain_size;
}

guint64 packing_work(Packing packing, guint64 plain_size)
{
    static const guint bytes_per_microsecond[] = {
        [PACKING_LZ4] = 400, [PACKING_LZ4HC_12] = 11, 80, 70, 55, 50, 35, 25, 20, 12, 10};
    return packing == PACKING_NONE ? 0 : plain_size / bytes_per_microsecond[packing];
}

guint64 unpacking_work(Packing packing, guint64 plain_size)
{
    return packing == PACKING_NONE ? 0 : plain_size / (packing_is_deflate(packing) ? 200 : 2000);
}

Packer *packer_new(DeltaWrite write, gpointer user)
{
    Packer *packer = g_new(Packer, 1);
    *packer = (Packer){write, user};
    return packer;
}

static void end_deflate(Packer *packer)
{
    if (packer->deflating)
        deflateEnd(&packer->stream);
    packer->deflating = FALSE;
}

void packer_free(Packer *packer)
{
    end_deflate(packer);
    buffer_clear(&packer->packed);
    g_free(packer);
}

static gboolean put_lz4(Packer *packer, Packing packing, const guint8 *plain, gsize size,
                        GError **error)
{
    int room = LZ4_compressBound((int)size);
    char *packed = (char *)buffer_reserve(&packer->packed, (gsize)room);
    int length = packing == PACKING_LZ4
                     ? LZ4_compress_default((const char *)plain, packed, (int)size, room)
                     : LZ4_compress_HC((const char *)plain, packed, (int)size, room, HC_LEVEL);
    return packer->write(packer->user, packer->packed.data, (gsize)length, error);
}

gboolean packer_put(Packer *packer, Packing packing, const guint8 *page, gsize size,
                    gboolean is_last, GError **error)
{
    if (!packing_is_deflate(packing))
        return put_lz4(packer, packing, page, size, error);

    z_stream *stream = &packer->stream;
    if (!packer->deflating &&
        deflateInit2(stream, (int)(packing - PACKING_DEFLATE_1 + 1), Z_DEFLATED, -MAX_WBITS,
                     DEFLATE_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    packer->deflating = TRUE;
    stream->next_in = page;
    stream->avail_in = (uInt)size;
    gboolean written;
    do {
        stream->next_out = buffer_reserve(&packer->packed, DEFLATE_OUTPUT);
        stream->avail_out = DEFLATE_OUTPUT;
        deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        gsize length = DEFLATE_OUTPUT - stream->avail_out;
        written = !length || packer->write(packer->user, packer->packed.data, length, error);
    } while (written && !stream->avail_out);
    if (is_last || !written)
        end_deflate(packer);
    return written;
}

static gboolean pack_whole(Packing packing, const guint8 *plain, gsize size, DeltaWrite write,
                           gpointer user)
{
    g_autoptr(Packer) packer = packer_new(write, user);
    for (gsize at = 0; at < size; at += BLOCK_PAGE) {
        if (!packer_put(packer, packing, plain + at, MIN(size - at, BLOCK_PAGE),
                        size - at <= BLOCK_PAGE, NULL))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_expected(gpointer user, const guint8 *data, gsize size, GError **error)
{
    const guint8 *expected = wire_bytes(user, size);
    return expected && memcmp(expected, data, size) == 0;
}

gboolean packing_rebuilds(Packing packing, const guint8 *plain, gsize plain_size,
                          const guint8 *stored, gsize stored_size)
{
    Wire expected = wire_over(stored, stored_size);
    return pack_whole(packing, plain, plain_size, is_expected, &expected) && !wire_left(&expected);
}

static gboolean add_to_crc(gpointer user, const guint8 *data, gsize size, GError **error)
{
    uLong *crc = user;
    *crc = crc32(*crc, data, (uInt)size);
    return TRUE;
}

/* Packs made-up text, whose matches have every length, in each of zlib's two ways. */
static gpointer probe_zlib(gpointer unused)
{
    guint8 text[PROBE_SIZE];
    guint32 state = 1;
    for (gsize i = 0; i < sizeof text; i++) {
        state = state * 1664525 + 1013904223;
        text[i] = (guint8)('a' + g_bit_storage(state >> 20));
    }
    uLong crc = 0;
    pack_whole(PACKING_DEFLATE_1, text, sizeof text, add_to_crc, &crc);
    pack_whole(PACKING_DEFLATE_6, text, sizeof text, add_to_crc, &crc);
    return GINT_TO_POINTER(crc == PROBE_CRC);
}

gboolean packing_has_zlib(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, probe_zlib, NULL) != NULL;
}
