#include "delta/encode/x86_filter.h"

#include "base/buffer.h"

/* Only a displacement within this either way is changed, and it stays within it. */
#define REACH (1u << 27)
/* Code has a reference this near in every hundred bytes or less, and noise one in 30,000. */
#define NEAR_REACH (1u << 24)
#define BYTES_PER_REFERENCE 1000

/* Where the next displacement begins from `at` on, or `size`. Its own bytes are never looked at. */
static gsize find_displacement(const guint8 *data, gsize at, gsize size)
{
    for (; at + 6 <= size; at++) {
        guint8 opcode = data[at], operand = data[at + 1];
        if (opcode == 0xe8)
            return at + 1;
        gboolean is_rip_relative = (operand & 0xc7) == 0x05;
        if (is_rip_relative &&
            (opcode == 0xff ? operand == 0x15 || operand == 0x25 /* call, jmp */
                            : opcode == 0x89 || opcode == 0x8b || opcode == 0x8d /* mov, lea */))
            return at + 2;
    }
    return size;
}

static void add_positions(guint8 *data, gsize size, guint32 sign)
{
    for (gsize at = 0; (at = find_displacement(data, at, size)) < size; at += 4) {
        guint32 biased = load_le32(data + at) + REACH;
        if (biased < 2 * REACH)
            store_le32(data + at, (biased + sign * (guint32)at) % (2 * REACH) - REACH);
    }
}

void x86_filter_encode(guint8 *data, gsize size)
{
    add_positions(data, size, 1);
}

void x86_filter_decode(guint8 *data, gsize size)
{
    add_positions(data, size, G_MAXUINT32);
}

gboolean x86_filter_suits(const guint8 *data, gsize size)
{
    gsize count = 0;
    for (gsize at = 0; (at = find_displacement(data, at, size)) < size; at += 4) {
        /* Small numbers are what other data is full of. */
        guint32 displacement = load_le32(data + at);
        count += displacement + NEAR_REACH < 2 * NEAR_REACH && displacement > 0xff;
    }
    return count > size / BYTES_PER_REFERENCE;
}
