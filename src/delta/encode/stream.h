/* One compressed run of bytes inside a payload: its method, its plain size and its packed form. */
#pragma once

#include "base/wire.h"

/* These numbers are part of the format. Only edits of the coded kinds have the last two. */
typedef enum {
    METHOD_STORED,
    METHOD_ZSTD,
    METHOD_LZMA2,
    METHOD_X86_LZMA2, /* behind x86_filter.h */
    METHOD_MIXED,     /* the changes, which only the edits' decoder can unpack */
} StreamMethod;

/* What a stream holds, which decides how LZMA is set up for it. */
typedef enum {
    MATTER_NUMBERS, /* of the format's own */
    MATTER_BYTES,   /* of the game's files */
    MATTER_CODE,    /* the same, to go through the filter */
} StreamMatter;

/* Takes LZMA only where it saves enough to pay for its slow decoding. See DELTA_HASTY. */
void stream_put(GByteArray *out, const GByteArray *plain, StreamMatter matter, gboolean hasty);
void stream_put_packed(GByteArray *out, StreamMethod method, gsize size, const guint8 *packed,
                       gsize packed_size);
/* A quick and somewhat high guess at the packed size. */
gsize stream_estimate(const GByteArray *plain);

typedef struct {
    StreamMethod method;
    gsize size; /* when plain */
    Wire packed;
} Stream;

/* Reads a stream without unpacking it. Turns the wire bad when it is longer than `most`. */
Stream stream_read(Wire *wire, gsize most);
/* The same, for one whose method may be up to `last`. */
Stream stream_read_to(Wire *wire, gsize most, StreamMethod last);
/* How much room stream_unpack needs. */
gsize stream_room(const Stream *stream);
/* The plain bytes, in `room` or in the payload itself. The wire is bad when they are malformed. */
Wire stream_unpack(const Stream *stream, guint8 *room);
/* About how long unpacking takes, in microseconds. */
guint64 stream_work(const Stream *stream);
