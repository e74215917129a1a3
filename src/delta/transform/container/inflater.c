#include "delta/transform/container/inflater.h"

#include <zlib.h>

/* Most streams are short, and where one ends may not be known. */
#define FIRST_READ (2u << 10)
#define MAX_READ (32u << 10)

struct Inflater {
    const DeltaInput *input;
    DeltaRange stored;
    guint64 used;
    int status;
    z_stream stream;
};

Inflater *inflater_new(const DeltaInput *input, DeltaRange stored)
{
    Inflater *inflater = g_new(Inflater, 1);
    *inflater = (Inflater){input, stored, .status = Z_OK};
    if (inflateInit2(&inflater->stream, -MAX_WBITS) != Z_OK)
        g_error("out of memory");
    return inflater;
}

Inflater *inflater_copy(Inflater *inflater)
{
    Inflater *copy = g_memdup2(inflater, sizeof *inflater);
    if (inflateCopy(&copy->stream, &inflater->stream) != Z_OK)
        g_error("out of memory");
    return copy;
}

void inflater_free(Inflater *inflater)
{
    inflateEnd(&inflater->stream);
    g_free(inflater);
}

gboolean inflater_read(Inflater *inflater, guint8 *plain, gsize room, gsize *size, GError **error)
{
    const DeltaInput *input = inflater->input;
    z_stream *stream = &inflater->stream;
    guint8 stored[MAX_READ];
    stream->next_out = plain;
    stream->avail_out = (uInt)room;
    while (stream->avail_out && inflater->status == Z_OK) {
        gsize length = MIN(inflater->stored.size - inflater->used,
                           CLAMP(inflater->used, FIRST_READ, MAX_READ));
        if (length && !input->read(input->user, inflater->stored.offset + inflater->used, stored,
                                   length, error))
            return FALSE;
        stream->next_in = stored;
        stream->avail_in = (uInt)length;
        inflater->status = inflate(stream, Z_NO_FLUSH);
        inflater->used += length - stream->avail_in;
        stream->next_in = NULL;
    }
    *size = room - stream->avail_out;
    return TRUE;
}

guint64 inflater_used(const Inflater *inflater)
{
    return inflater->used;
}

gboolean inflater_has_ended(const Inflater *inflater)
{
    return inflater->status == Z_STREAM_END;
}
