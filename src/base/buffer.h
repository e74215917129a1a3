/* Scratch memory that is kept between uses, and small helpers for bytes and numbers. */
#pragma once

#include "base/fail.h"

#include <string.h>

typedef struct {
    guint8 *data;
    gsize room;
} Buffer;

/* At least `size` bytes, never NULL. What the buffer held is lost. */
static inline guint8 *buffer_reserve(Buffer *buffer, gsize size)
{
    if (size > buffer->room || !buffer->data) {
        g_free(buffer->data);
        buffer->room = MAX(size, 1);
        buffer->data = g_malloc(buffer->room);
    }
    return buffer->data;
}

static inline void buffer_clear(Buffer *buffer)
{
    g_free(buffer->data);
    *buffer = (Buffer){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_clear)

/* Treats another library's failure to allocate as GLib treats its own. */
static inline gpointer allocated(gpointer memory)
{
    if (!memory)
        g_error("out of memory");
    return memory;
}

static inline guint16 load_le16(const guint8 *at)
{
    return (guint16)(at[0] | at[1] << 8);
}

static inline guint32 load_le32(const guint8 *at)
{
    guint32 value;
    memcpy(&value, at, sizeof value);
    return GUINT32_FROM_LE(value);
}

static inline guint64 load_le64(const guint8 *at)
{
    guint64 value;
    memcpy(&value, at, sizeof value);
    return GUINT64_FROM_LE(value);
}

static inline void store_le32(guint8 *at, guint32 value)
{
    value = GUINT32_TO_LE(value);
    memcpy(at, &value, sizeof value);
}

/* How many leading bytes are equal, up to `most`. */
static inline gsize common_prefix(const guint8 *a, const guint8 *b, gsize most)
{
    gsize size = 0;
    for (; size + 8 <= most; size += 8) {
        guint64 difference = load_le64(a + size) ^ load_le64(b + size);
        if (difference)
            return size + (gsize)__builtin_ctzll(difference) / 8;
    }
    while (size < most && a[size] == b[size])
        size++;
    return size;
}

/* A three-way comparison, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
