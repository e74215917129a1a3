#include "delta/encode/stream.h"

#include "base/buffer.h"
#include "delta/encode/x86_filter.h"

#include <lzma.h>
#include <zstd.h>

/* Part of the format. */
#define MAX_DICTIONARY (4u << 20)

#define ZSTD_LEVEL 3
#define ZSTD_WINDOW_LOG 23
/* Ratios are zstd's result in thousandths of the plain size. Below this, LZMA is not tried. */
#define TRIVIAL_RATIO 2
/* Haste saves too little time on a shorter stream. */
#define LEAST_HASTY_SIZE (256u << 10)
/* Bytes count as aligned when, block by block, one in this many is a zero out of turn. */
#define ALIGNED_PART 128
#define ALIGNED_BLOCK (16u << 10)
/* So many bytes are enough to learn from one more bit of context. */
#define LONG_SIZE (512u << 10)

/* How hard LZMA looks for matches, in data that zstd packs to less than `ratio`. */
typedef struct {
    guint ratio;
    lzma_mode mode;
    lzma_match_finder finder;
    guint32 nice_length, depth;
} LzmaSearch;

/* The less data repeats, the less a long search gains. Beyond the last, zstd's result stands. */
static const LzmaSearch usual_searches[] = {
    {330, LZMA_MODE_NORMAL, LZMA_MF_BT4, 64, 48},
    {800, LZMA_MODE_NORMAL, LZMA_MF_BT4, 32, 10},
    {970, LZMA_MODE_NORMAL, LZMA_MF_HC4, 12, 2},
    {0},
};
static const LzmaSearch hasty_searches[] = {
    {330, LZMA_MODE_FAST, LZMA_MF_HC4, 32, 8},
    {800, LZMA_MODE_NORMAL, LZMA_MF_HC4, 12, 2},
    {0},
};

static guint32 dictionary_size(gsize plain_size)
{
    return (guint32)CLAMP(plain_size, LZMA_DICT_SIZE_MIN, MAX_DICTIONARY);
}

/* Both give the packed size, or the plain size when that is no larger. */
static gsize pack_zstd(const GByteArray *plain, guint8 *out)
{
    ZSTD_CCtx *context = allocated(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, ZSTD_WINDOW_LOG);
    ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
    gsize size = ZSTD_compress2(context, out, plain->len, plain->data, plain->len);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(size) ? plain->len : size;
}

/* In a table of numbers, the zeros gather at the same place of every four bytes. */
static gboolean is_aligned(const GByteArray *plain)
{
    gsize out_of_turn = 0;
    for (gsize block = 0; block + ALIGNED_BLOCK <= plain->len; block += ALIGNED_BLOCK) {
        guint zeros[4] = {0}, most = 0, least = G_MAXUINT;
        for (gsize at = 0; at < ALIGNED_BLOCK; at++)
            zeros[at % 4] += !plain->data[block + at];
        for (guint i = 0; i < 4; i++) {
            most = MAX(most, zeros[i]);
            least = MIN(least, zeros[i]);
        }
        out_of_turn += most - least;
    }
    return out_of_turn > plain->len / ALIGNED_PART;
}

/* NULL when LZMA is not worth trying. Filtered code repeats more than zstd has seen. */
static const LzmaSearch *choose_search(const LzmaSearch *searches, StreamMatter matter,
                                       guint64 ratio)
{
    const LzmaSearch *search = searches;
    while (search->ratio && ratio >= search->ratio)
        search++;
    if (ratio < TRIVIAL_RATIO || !search->ratio)
        return NULL;
    return matter == MATTER_CODE ? searches : search;
}

/* LZMA2 stores all that the decoder needs of these, but for the size of the dictionary. */
static lzma_options_lzma choose_options(const GByteArray *plain, StreamMatter matter,
                                        const LzmaSearch *search)
{
    gboolean aligned = matter != MATTER_NUMBERS && is_aligned(plain);
    gboolean is_long = matter != MATTER_NUMBERS && plain->len >= LONG_SIZE;
    return (lzma_options_lzma){
        .dict_size = dictionary_size(plain->len),
        .lc = aligned ? 2 : LZMA_LC_DEFAULT + is_long,
        .lp = aligned ? 2 : 0,
        .pb = aligned ? 2 : 0,
        .mode = search->mode,
        .nice_len = search->nice_length,
        .mf = search->finder,
        .depth = search->depth,
    };
}

static gsize pack_lzma(const GByteArray *plain, StreamMatter matter, const LzmaSearch *search,
                       guint8 *out)
{
    lzma_options_lzma options = choose_options(plain, matter, search);
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN}};
    g_autofree guint8 *filtered = matter == MATTER_CODE ? g_memdup2(plain->data, plain->len) : NULL;
    if (filtered)
        x86_filter_encode(filtered, plain->len);
    gsize size = 0;
    lzma_ret result = lzma_raw_buffer_encode(filters, NULL, filtered ? filtered : plain->data,
                                             plain->len, out, &size, plain->len);
    return result == LZMA_OK ? size : plain->len;
}

void stream_put_packed(GByteArray *out, StreamMethod method, gsize size, const guint8 *packed,
                       gsize packed_size)
{
    wire_put_number(out, method);
    wire_put_number(out, size);
    wire_put_block(out, packed, packed_size);
}

void stream_put(GByteArray *out, const GByteArray *plain, StreamMatter matter, gboolean hasty)
{
    gsize size = plain->len;
    g_autofree guint8 *zstd = g_malloc(size);
    gsize zstd_size = size ? pack_zstd(plain, zstd) : 0;
    guint64 ratio = (guint64)zstd_size * 1000 / MAX(size, 1);

    g_autofree guint8 *lzma = g_malloc(size);
    const LzmaSearch *search = choose_search(
        hasty && size >= LEAST_HASTY_SIZE ? hasty_searches : usual_searches, matter, ratio);
    gsize lzma_size = search ? pack_lzma(plain, matter, search, lzma) : size;
    StreamMethod lzma_method = matter == MATTER_CODE ? METHOD_X86_LZMA2 : METHOD_LZMA2;

    if (lzma_size + lzma_size / 100 < zstd_size)
        stream_put_packed(out, lzma_method, size, lzma, lzma_size);
    else if (zstd_size < size)
        stream_put_packed(out, METHOD_ZSTD, size, zstd, zstd_size);
    else
        stream_put_packed(out, METHOD_STORED, size, plain->data, size);
}

gsize stream_estimate(const GByteArray *plain)
{
    g_autofree guint8 *packed = g_malloc(plain->len);
    return plain->len ? pack_zstd(plain, packed) : 0;
}

Stream stream_read(Wire *wire, gsize most)
{
    return stream_read_to(wire, most, METHOD_LZMA2);
}

Stream stream_read_to(Wire *wire, gsize most, StreamMethod last)
{
    Stream stream = {.method = (StreamMethod)wire_number_to(wire, last)};
    stream.size = wire_number_to(wire, most);
    stream.packed = wire_block(wire);
    return stream;
}

gsize stream_room(const Stream *stream)
{
    return stream->method == METHOD_STORED || stream->method == METHOD_MIXED ? 0 : stream->size;
}

static gboolean is_lzma(const Stream *stream)
{
    return stream->method == METHOD_LZMA2 || stream->method == METHOD_X86_LZMA2;
}

static gboolean unpack_lzma(const Stream *stream, guint8 *room)
{
    lzma_options_lzma options = {.dict_size = dictionary_size(stream->size)};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN}};
    gsize packed_size = wire_left(&stream->packed), read = 0, written = 0;
    lzma_ret result = lzma_raw_buffer_decode(filters, NULL, stream->packed.at, &read, packed_size,
                                             room, &written, stream->size);
    if (stream->method == METHOD_X86_LZMA2)
        x86_filter_decode(room, written);
    return result == LZMA_OK && read == packed_size && written == stream->size;
}

Wire stream_unpack(const Stream *stream, guint8 *room)
{
    const Wire *packed = &stream->packed;
    gboolean whole;
    if (is_lzma(stream))
        whole = unpack_lzma(stream, room);
    else if (stream->method == METHOD_ZSTD)
        whole = ZSTD_decompress(room, stream->size, packed->at, wire_left(packed)) == stream->size;
    else
        whole = stream->method == METHOD_STORED && wire_left(packed) == stream->size;

    Wire plain = wire_over(stream_room(stream) ? room : packed->at, whole ? stream->size : 0);
    plain.bad = !whole;
    return plain;
}

guint64 stream_work(const Stream *stream)
{
    guint64 lzma_bytes = is_lzma(stream) ? wire_left(&stream->packed) : 0;
    guint64 filtered_bytes = stream->method == METHOD_X86_LZMA2 ? stream->size : 0;
    return lzma_bytes / 18 + filtered_bytes / 300 + stream_room(stream) / 500;
}
