#include "delta/codec.h"

#include "delta/buffer.h"
#include "delta/chunker.h"

#include <zstd.h>

/* The lowest level at which chunks, with their index, stay under `zip -9` of a build. */
#define LEVEL 9

struct Codec {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    Buffer buffer;
};

Codec *codec_new(void)
{
    return g_new0(Codec, 1);
}

void codec_free(Codec *codec)
{
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    buffer_clear(&codec->buffer);
    g_free(codec);
}

Packed codec_compress(Codec *codec, const guint8 *plain, gsize size)
{
    if (!codec->compressor)
        codec->compressor = allocated(ZSTD_createCCtx());
    gsize room = ZSTD_compressBound(size);
    guint8 *out = buffer_reserve(&codec->buffer, room);
    gsize packed = ZSTD_compressCCtx(codec->compressor, out, room, plain, size, LEVEL);
    if (ZSTD_isError(packed) || packed >= size)
        return (Packed){CODEC_STORED, plain, size};
    return (Packed){CODEC_ZSTD, out, packed};
}

gboolean codec_is_known(guint id)
{
    return id == CODEC_STORED || id == CODEC_ZSTD;
}

const guint8 *codec_decompress(Codec *codec, guint id, const guint8 *stored, gsize stored_size,
                               gsize plain_size, GError **error)
{
    if (id == CODEC_STORED && stored_size == plain_size && plain_size <= CHUNKER_MOST_SIZE)
        return stored;
    if (id == CODEC_ZSTD && plain_size <= CHUNKER_MOST_SIZE) {
        if (!codec->decompressor)
            codec->decompressor = allocated(ZSTD_createDCtx());
        guint8 *out = buffer_reserve(&codec->buffer, plain_size);
        gsize size = ZSTD_decompressDCtx(codec->decompressor, out, plain_size, stored, stored_size);
        if (size == plain_size)
            return out;
    }
    return fail_null(error, FAIL_DAMAGED,
                     _("A chunk of the release cannot be unpacked. Ask the game's publisher to "
                       "check the repository."));
}
