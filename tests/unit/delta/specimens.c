#include "specimens.h"

#include "base/buffer.h"

#include <lz4.h>
#include <lz4hc.h>
#include <string.h>
#include <zlib.h>

static guint8 *extend(GByteArray *out, gsize size)
{
    g_byte_array_set_size(out, out->len + (guint)size);
    return size ? memset(out->data + out->len - size, 0, size) : out->data;
}

GByteArray *add_zeros(GByteArray *out, gsize size)
{
    extend(out, size);
    return out;
}

GByteArray *add_noise(GByteArray *out, guint32 seed, gsize size)
{
    guint8 *bytes = extend(out, size);
    guint64 state = seed * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + 1;
    for (gsize i = 0; i < size; i++) {
        state = state * G_GUINT64_CONSTANT(6364136223846793005) + 1442695040888963407;
        bytes[i] = (guint8)(state >> 56);
    }
    return out;
}

GByteArray *add_prose(GByteArray *out, guint32 seed, gsize size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    guint end = out->len + (guint)size;
    while (out->len < end) {
        guint32 word = (guint32)g_rand_int_range(random, 1, 300) * 0x9e3779b1u;
        char text[16];
        gint length = g_snprintf(text, sizeof text, "%x ", word >> (word % 16));
        g_byte_array_append(out, (const guint8 *)text, (guint)length);
    }
    return g_byte_array_set_size(out, end);
}

GByteArray *edited_copy(const GByteArray *original, guint32 seed, guint count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GByteArray *out = g_byte_array_new();
    guint at = 0;
    for (guint left = count; left && at < original->len; left--) {
        guint kept = g_rand_int(random) % (2 * (original->len - at) / (left + 1) + 1);
        g_byte_array_append(out, original->data + at, kept);
        at += kept;
        guint size = (guint)g_rand_int_range(random, 1, 40), kind = g_rand_int(random) % 4;
        guint from = g_rand_int(random) % original->len;
        if (kind == 3)
            g_byte_array_append(out, original->data + from, MIN(size * 9, original->len - from));
        if (kind < 2)
            add_noise(out, g_rand_int(random), kind ? size : 1);
        if (kind % 2 == 0)
            at = MIN(at + (kind ? size : 1), original->len);
    }
    return at < original->len ? g_byte_array_append(out, original->data + at, original->len - at)
                              : out;
}

static void add_big(GByteArray *out, guint64 value, guint size)
{
    guint8 *bytes = extend(out, size);
    for (guint i = 0; i < size; i++)
        bytes[i] = (guint8)(value >> 8 * (size - 1 - i));
}

static guint add_lz4(GByteArray *out, const guint8 *data, guint size, int level)
{
    int room = LZ4_compressBound((int)size);
    char *packed = (char *)extend(out, (gsize)room);
    int length = level ? LZ4_compress_HC((const char *)data, packed, (int)size, room, level)
                       : LZ4_compress_default((const char *)data, packed, (int)size, room);
    g_byte_array_set_size(out, out->len - (guint)(room - length));
    return (guint)length;
}

GByteArray *add_bundle(GByteArray *out, const GByteArray *contents, BundleStyle style)
{
    g_autoptr(GByteArray) blocks = g_byte_array_new();
    g_autoptr(GByteArray) list = add_zeros(g_byte_array_new(), 16);
    add_big(list, (contents->len + style.block_size - 1) / style.block_size, 4);
    for (guint at = 0; at < contents->len; at += style.block_size) {
        guint size = MIN(style.block_size, contents->len - at);
        add_big(list, size, 4);
        add_big(list, add_lz4(blocks, contents->data + at, size, style.level), 4);
        add_big(list, style.level ? 3 : 2, 2);
    }
    g_autoptr(GByteArray) info = g_byte_array_new();
    add_lz4(info, list->data, list->len, 9);

    static const char versions[] = "5.x.x\0002021.3.1f1";
    guint header_size = style.version_6 ? 32 + sizeof versions : 64;
    guint first_block = header_size + (style.info_at_end ? 0 : info->len);
    guint padding = style.blocks_aligned ? (0 - first_block) % 16 : 0, start = out->len;
    g_byte_array_append(out, (const guint8 *)"UnityFS", 8);
    add_big(out, style.version_6 ? 6 : 8, 4);
    g_byte_array_append(out, (const guint8 *)versions, sizeof versions);
    add_big(out, (guint64)header_size + info->len + padding + blocks->len, 8);
    add_big(out, info->len, 4);
    add_big(out, list->len, 4);
    add_big(out, 0x43 | (style.info_at_end ? 0x80 : 0) | (style.blocks_aligned ? 0x200 : 0), 4);
    add_zeros(out, start + header_size - out->len);
    g_byte_array_append(out, info->data, style.info_at_end ? 0 : info->len);
    g_byte_array_append(add_zeros(out, padding), blocks->data, blocks->len);
    return g_byte_array_append(out, info->data, style.info_at_end ? info->len : 0);
}

GByteArray *add_zip_entry(GByteArray *out, const GByteArray *contents, ZipStyle style)
{
    z_stream stream = {.next_in = contents->data, .avail_in = contents->len};
    deflateInit2(&stream, style.level, Z_DEFLATED, -MAX_WBITS, 8,
                 style.foreign ? Z_FIXED : Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, contents->len);
    static const guint8 start[] = {'P', 'K', 3, 4, 20, [8] = Z_DEFLATED, [26] = 1, [30] = 'a'};
    guint8 *header = memcpy(extend(out, sizeof start + stream.avail_out), start, sizeof start);
    stream.next_out = header + sizeof start;
    g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
    header[6] = style.sizes_follow ? 8 : 0;
    store_le32(header + 18, style.sizes_follow ? 0 : (guint32)stream.total_out);
    store_le32(header + 22, style.sizes_follow ? 0 : contents->len);
    deflateEnd(&stream);
    return g_byte_array_set_size(out, out->len - stream.avail_out);
}

GByteArray *add_records(GByteArray *out, guint32 seed, guint count, guint version)
{
    guint8 *record = add_noise(out, seed, (gsize)8 * count)->data + out->len - (gsize)8 * count;
    for (; count--; record += 8) {
        record[0] %= 32;
        record[1] = (guint8)(record[1] + (record[0] % 4 ? 0 : version * (record[0] + 1u)));
    }
    return out;
}

GByteArray *add_calls(GByteArray *out, guint32 seed, guint count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (guint start = out->len; count--;) {
        guint8 *call = extend(out, 5 + g_rand_int(random) % 8);
        call[0] = 0xe8;
        store_le32(call + 1, g_rand_int(random) % 16 * 999 - ((guint32)(call - out->data) - start));
    }
    return out;
}
