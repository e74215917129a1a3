#include "delta/transform/container/unityfs.h"

#include "base/wire.h"

#define MAX_HEADER 256
#define MAX_INFO (16u << 20)
#define ALIGNMENT 16
#define FIRST_ALIGNED_VERSION 7

#define FLAGS_COMPRESSION 0x3f
#define FLAG_INFO_AT_END 0x80
#define FLAG_BLOCKS_ALIGNED 0x200
enum {
    COMPRESSION_NONE = 0,
    COMPRESSION_LZ4 = 2,
    COMPRESSION_LZ4HC = 3,
};

/* Offsets count from the start of the bundle. */
typedef struct {
    guint64 size;
    DeltaRange info; /* the list of blocks */
    guint32 info_plain_size;
    gboolean info_packed;
    guint64 first_block;
} Header;

static guint64 read_big_endian(Wire *wire, guint size)
{
    const guint8 *bytes = wire_bytes(wire, size);
    guint64 number = 0;
    for (guint i = 0; bytes && i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static void skip_text(Wire *wire)
{
    while (read_big_endian(wire, 1))
        continue;
}

static guint64 align(guint64 offset)
{
    return (offset + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static gboolean parse_header(const guint8 *bytes, gsize size, guint64 room, Header *header)
{
    Wire wire = wire_over(bytes, size);
    wire_bytes(&wire, sizeof UNITYFS_SIGNATURE - 1);
    guint64 version = read_big_endian(&wire, 4);
    skip_text(&wire); /* the player's version */
    skip_text(&wire); /* the engine's */
    header->size = read_big_endian(&wire, 8);
    header->info.size = read_big_endian(&wire, 4);
    header->info_plain_size = (guint32)read_big_endian(&wire, 4);
    guint64 flags = read_big_endian(&wire, 4), compression = flags & FLAGS_COMPRESSION;
    header->info_packed = compression == COMPRESSION_LZ4 || compression == COMPRESSION_LZ4HC;

    guint64 end = size - wire_left(&wire);
    if (version >= FIRST_ALIGNED_VERSION)
        end = align(end);
    if (wire.bad || header->size > room || !range_fits(end, header->info.size, header->size) ||
        MAX(header->info.size, header->info_plain_size) > MAX_INFO)
        return FALSE;
    header->info.offset = flags & FLAG_INFO_AT_END ? header->size - header->info.size : end;
    header->first_block = flags & FLAG_INFO_AT_END ? end : end + header->info.size;
    if (flags & FLAG_BLOCKS_ALIGNED)
        header->first_block = align(header->first_block);
    return header->info_packed || compression == COMPRESSION_NONE;
}

static void parse_info(Wire wire, const Header *header, guint64 start, GArray *blocks)
{
    guint first = blocks->len;
    guint64 at = header->first_block;
    wire_bytes(&wire, 16); /* a hash that nothing checks */
    for (guint64 left = read_big_endian(&wire, 4); left; left--) {
        Block block = {.plain_size = (guint32)read_big_endian(&wire, 4)};
        block.stored = (DeltaRange){start + at, read_big_endian(&wire, 4)};
        guint64 compression = read_big_endian(&wire, 2) & FLAGS_COMPRESSION;
        if (wire.bad || !range_fits(at, block.stored.size, header->size)) {
            g_array_set_size(blocks, first);
            return;
        }
        at += block.stored.size;
        block.packing = compression == COMPRESSION_LZ4     ? PACKING_LZ4
                        : compression == COMPRESSION_LZ4HC ? PACKING_LZ4HC_12
                                                           : PACKING_NONE;
        if (block.packing != PACKING_NONE &&
            block_sizes_fit(block.packing, block.stored.size, block.plain_size))
            g_array_append_val(blocks, block);
    }
}

gboolean unityfs_read(const DeltaInput *input, guint64 *offset, GArray *blocks, GError **error)
{
    guint64 start = (*offset)++, room = input->size - start;
    guint8 bytes[MAX_HEADER];
    gsize size = MIN(room, sizeof bytes);
    Header header;
    if (!input->read(input->user, start, bytes, size, error))
        return FALSE;
    if (!parse_header(bytes, size, room, &header) || !header.info.size)
        return TRUE;
    *offset = start + header.size;

    g_autofree guint8 *info = g_malloc(header.info.size);
    if (!input->read(input->user, start + header.info.offset, info, header.info.size, error))
        return FALSE;
    g_autofree guint8 *plain = header.info_packed ? g_malloc(header.info_plain_size + 1) : NULL;
    if (!plain)
        parse_info(wire_over(info, header.info.size), &header, start, blocks);
    else if (block_unpack(PACKING_LZ4, info, header.info.size, plain, header.info_plain_size))
        parse_info(wire_over(plain, header.info_plain_size), &header, start, blocks);
    return TRUE;
}
