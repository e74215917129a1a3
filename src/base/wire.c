#include "base/wire.h"

#include <string.h>

Wire wire_over(const void *data, gsize size)
{
    const guint8 *start = size ? data : (const guint8 *)"";
    return (Wire){.at = start, .end = start + size};
}

gsize wire_left(const Wire *wire)
{
    return (gsize)(wire->end - wire->at);
}

static guint64 spoil(Wire *wire)
{
    wire->bad = TRUE;
    wire->at = wire->end;
    return 0;
}

guint64 wire_number(Wire *wire)
{
    guint64 number = 0;
    for (guint shift = 0; wire->at < wire->end; shift += 7) {
        guint8 byte = *wire->at++;
        if (shift == 63 && byte > 1)
            break;
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return spoil(wire);
}

guint64 wire_number_to(Wire *wire, guint64 most)
{
    guint64 number = wire_number(wire);
    return number <= most ? number : spoil(wire);
}

gint64 wire_signed(Wire *wire)
{
    guint64 folded = wire_number(wire);
    return (gint64)((folded >> 1) ^ (0 - (folded & 1)));
}

const guint8 *wire_bytes(Wire *wire, guint64 size)
{
    if (wire->bad || size > wire_left(wire)) {
        spoil(wire);
        return NULL;
    }
    wire->at += size;
    return wire->at - size;
}

Digest wire_digest(Wire *wire)
{
    Digest digest = {{0}};
    const guint8 *bytes = wire_bytes(wire, DIGEST_SIZE);
    if (bytes)
        memcpy(digest.bytes, bytes, DIGEST_SIZE);
    return digest;
}

Wire wire_block(Wire *wire)
{
    guint64 size = wire_number(wire);
    const guint8 *bytes = wire_bytes(wire, size);
    Wire block = wire_over(bytes, bytes ? size : 0);
    block.bad = !bytes;
    return block;
}

void wire_put_number(GByteArray *out, guint64 number)
{
    guint8 bytes[WIRE_NUMBER_MAX_SIZE];
    guint size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (guint8)(number | 0x80);
    bytes[size++] = (guint8)number;
    g_byte_array_append(out, bytes, size);
}

void wire_put_signed(GByteArray *out, gint64 number)
{
    wire_put_number(out, ((guint64)number << 1) ^ (number < 0 ? G_MAXUINT64 : 0));
}

void wire_put_digest(GByteArray *out, const Digest *digest)
{
    g_byte_array_append(out, digest->bytes, DIGEST_SIZE);
}

void wire_put_block(GByteArray *out, const void *data, gsize size)
{
    g_assert(size <= G_MAXUINT);
    wire_put_number(out, size);
    g_byte_array_append(out, data, (guint)size);
}
