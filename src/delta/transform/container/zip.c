#include "delta/transform/container/zip.h"

#include "base/wire.h"
#include "delta/ranges.h"
#include "delta/transform/container/inflater.h"

#define HEADER_SIZE 30
#define METHOD_DEFLATE 8
#define FLAG_ENCRYPTED 0x01
#define FLAG_SIZES_FOLLOW 0x08
#define SIZE_IS_ZIP64 G_MAXUINT32
#define READ_SIZE (32u << 10)

/* Inflates a stream to learn its sizes. The plain one is 0 for a malformed or overlong stream. */
static gboolean measure(const DeltaInput *input, Block *block, GError **error)
{
    block->stored.size = MIN(input->size - block->stored.offset, MAX_DEFLATE_STORED);
    g_autoptr(Inflater) inflater = inflater_new(input, block->stored);
    guint8 plain[READ_SIZE];
    gsize total = 0;
    for (gsize size = sizeof plain; size == sizeof plain && total <= MAX_DEFLATE_PLAIN;
         total += size) {
        if (!inflater_read(inflater, plain, sizeof plain, &size, error))
            return FALSE;
    }
    block->stored.size = inflater_used(inflater);
    block->plain_size = inflater_has_ended(inflater) ? (guint32)total : 0;
    return TRUE;
}

gboolean zip_read_entry(const DeltaInput *input, guint64 *offset, GArray *blocks, GError **error)
{
    guint64 start = (*offset)++;
    guint8 header[HEADER_SIZE];
    if (!range_fits(start, sizeof header, input->size))
        return TRUE;
    if (!input->read(input->user, start, header, sizeof header, error))
        return FALSE;
    guint flags = load_le16(header + 6);
    Block block = {
        .stored = {start + sizeof header + load_le16(header + 26) + load_le16(header + 28),
                   load_le32(header + 18)},
        .plain_size = load_le32(header + 22),
        .packing = PACKING_DEFLATE_6,
    };
    if (load_le16(header + 8) != METHOD_DEFLATE || flags & FLAG_ENCRYPTED ||
        block.stored.offset >= input->size)
        return TRUE;

    if (flags & FLAG_SIZES_FOLLOW || block.stored.size == SIZE_IS_ZIP64) {
        if (!measure(input, &block, error))
            return FALSE;
        /* No byte is inflated twice, which keeps the search linear. */
        *offset = range_end(&block.stored);
    }
    if (range_fits(block.stored.offset, block.stored.size, input->size) &&
        block_sizes_fit(block.packing, block.stored.size, block.plain_size)) {
        g_array_append_val(blocks, block);
        *offset = range_end(&block.stored);
    }
    return TRUE;
}
