#include "delta/weigh.h"

#include "delta/encode/edits_format.h"
#include "delta/encode/stream.h"
#include "delta/kinds.h"
#include "delta/transform/container/apply.h"
#include "delta/transform/container/parts.h"

#include <zstd.h>

/* As far back as the payload's own compression looks. */
#define WINDOW_LOG 22
/* A shorter run may fail to shrink only for being short. */
#define LEAST_NOISE 256

typedef struct {
    guint count;
    guint64 *ends;    /* of each part, in the output of the edits */
    guint64 *amounts; /* each part's share of the stream at hand */
    double *weights;
} Scale;

/* Shares `bytes` among the parts as their amounts say, and clears those. */
static void spread(Scale *scale, gsize bytes)
{
    guint64 total = 0;
    for (guint i = 0; i < scale->count; i++)
        total += scale->amounts[i];
    for (guint i = 0; total && i < scale->count; i++) {
        scale->weights[i] += (double)bytes * (double)scale->amounts[i] / (double)total;
        scale->amounts[i] = 0;
    }
}

/*
 * Shares a stream's `packed` bytes among the parts, whose amounts are lengths of `plain`, by what
 * each adds to a quick compression of it. Noise costs its length under any compression, so only the
 * other parts are scaled to fit.
 */
static void spread_compressed(Scale *scale, Wire plain, gsize packed)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, WINDOW_LOG);
    g_autofree guint8 *room = g_malloc(ZSTD_CStreamOutSize());
    for (guint i = 0; i < scale->count; i++) {
        gsize size = (gsize)MIN(scale->amounts[i], wire_left(&plain));
        ZSTD_inBuffer in = {wire_bytes(&plain, size), size, 0};
        scale->amounts[i] = 0;
        for (gsize left = size; left && !ZSTD_isError(left);) {
            ZSTD_outBuffer out = {room, ZSTD_CStreamOutSize(), 0};
            left = ZSTD_compressStream2(context, &out, &in, ZSTD_e_flush);
            scale->amounts[i] += out.pos;
        }
        if (size >= LEAST_NOISE && scale->amounts[i] >= size && size <= packed) {
            scale->weights[i] += (double)size;
            scale->amounts[i] -= size;
            packed -= size;
        }
    }
    ZSTD_freeCCtx(context);
    spread(scale, packed);
}

/* The part that holds `offset`, searching forwards from `part`. */
static guint part_at(const Scale *scale, guint part, guint64 offset)
{
    while (part + 1 < scale->count && scale->ends[part] <= offset)
        part++;
    return part;
}

static void count_matches(Scale *scale, Wire literal_sizes, Wire match_sizes)
{
    guint part = 0;
    for (guint64 at = 0; wire_left(&match_sizes); at += wire_number(&match_sizes)) {
        at += wire_number(&literal_sizes);
        part = part_at(scale, part, at);
        scale->amounts[part]++;
    }
}

static void count_literals(Scale *scale, Wire literal_sizes, Wire match_sizes)
{
    guint64 size = scale->ends[scale->count - 1];
    guint part = 0;
    for (guint64 at = 0; at < size; at += wire_number_to(&match_sizes, size - at)) {
        gboolean is_last = !wire_left(&match_sizes);
        guint64 end = is_last ? size : at + wire_number_to(&literal_sizes, size - at);
        while (at < end) {
            part = part_at(scale, part, at);
            guint64 stop = MIN(end, scale->ends[part]);
            scale->amounts[part] += stop - at;
            at = stop;
        }
    }
}

static void count_changes(Scale *scale, Wire changes)
{
    guint part = 0;
    const guint8 *counted = changes.at;
    for (guint64 block = 0; wire_left(&changes); block += EDITS_BLOCK) {
        guint64 at = block;
        for (guint64 left = wire_number(&changes) >> 1; left; left--) {
            at += wire_number(&changes);
            if (!wire_bytes(&changes, 1))
                return;
            part = part_at(scale, part, at++);
            scale->amounts[part] += (guint64)(changes.at - counted);
            counted = changes.at;
        }
    }
}

static void weigh_edits(Scale *scale, Wire payload)
{
    g_autoptr(GPtrArray) rooms = g_ptr_array_new_with_free_func(g_free);
    Wire plain[EDITS_STREAM_COUNT];
    gsize packed[EDITS_STREAM_COUNT], mixed = 0;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        Stream stream = stream_read_to(&payload, EDITS_MAX_PLAIN, METHOD_MIXED);
        if (payload.bad)
            return;
        packed[i] = wire_left(&stream.packed);
        g_ptr_array_add(rooms, g_malloc(stream_room(&stream)));
        /* Without the old bytes mixed changes cannot be read, so they go where the matches do. */
        mixed += stream.method == METHOD_MIXED ? packed[i] : 0;
        plain[i] = stream.method == METHOD_MIXED ? wire_over(payload.at, 0)
                                                 : stream_unpack(&stream, rooms->pdata[i]);
        if (plain[i].bad)
            return;
    }
    count_matches(scale, plain[EDITS_LITERAL_SIZES], plain[EDITS_MATCH_SIZES]);
    spread(scale,
           packed[EDITS_LITERAL_SIZES] + packed[EDITS_MATCH_SIZES] + packed[EDITS_SEEKS] + mixed);
    count_literals(scale, plain[EDITS_LITERAL_SIZES], plain[EDITS_MATCH_SIZES]);
    spread_compressed(scale, plain[EDITS_LITERALS], packed[EDITS_LITERALS]);
    count_changes(scale, plain[EDITS_CHANGES]);
    spread_compressed(scale, plain[EDITS_CHANGES], packed[EDITS_CHANGES]);
}

/*
 * A container's edits make unpacked blocks, so the parts' ends move. A block's packed size is not
 * stored, so each is taken to shrink by the segment's average. Gives the kind inside.
 */
static guint unpack_ends(Scale *scale, guint kind, const Stream *header)
{
    g_autofree guint8 *room = g_malloc(stream_room(header));
    Wire wire = stream_unpack(header, room);
    g_autoptr(GArray) outputs = parts_new();
    if (!container_read_outputs(&wire, kind, &kind, outputs))
        return kind;
    const Part *all = (const Part *)outputs->data;
    guint64 as_is = 0, size = scale->ends[scale->count - 1];
    for (guint i = 0; i < outputs->len; i++)
        as_is += all[i].packing == PACKING_NONE ? all[i].plain.size : 0;
    if (as_is >= size || as_is == parts_end(outputs))
        return kind;
    double shrink = (double)(size - as_is) / (double)(parts_end(outputs) - as_is), at = 0;
    guint part = 0;
    for (guint i = 0; i < outputs->len; i++) {
        double factor = all[i].packing == PACKING_NONE ? 1 : shrink;
        double end = at + (double)all[i].plain.size * factor;
        for (; part < scale->count && (double)scale->ends[part] < end; part++)
            scale->ends[part] =
                all[i].plain.offset + (guint64)(((double)scale->ends[part] - at) / factor);
        at = end;
    }
    for (; part < scale->count; part++)
        scale->ends[part] = parts_end(outputs);
    return kind;
}

void delta_weigh(guint kind, const guint8 *payload, gsize payload_size, const guint64 *sizes,
                 guint count, guint64 *shares)
{
    g_autofree guint64 *ends = g_new(guint64, count);
    g_autofree guint64 *amounts = g_new0(guint64, count);
    g_autofree double *weights = g_new0(double, count);
    Scale scale = {count, ends, amounts, weights};
    for (guint i = 0; i < count; i++)
        ends[i] = (i ? ends[i - 1] : 0) + sizes[i];

    Wire wire = wire_over(payload, payload_size);
    if (kind == KIND_UNITYFS || kind == KIND_CONTAINER) {
        Stream header = stream_read(&wire, CONTAINER_MAX_HEADER);
        kind = unpack_ends(&scale, kind, &header);
    }
    if (kind == KIND_X86_64 || kind == KIND_CODED_X86_64)
        stream_read(&wire, G_MAXSIZE);
    weigh_edits(&scale, wire);
    /* One byte goes by size, which decides only where nothing else has any weight. */
    memcpy(amounts, sizes, count * sizeof *sizes);
    spread(&scale, 1);

    double total = 0, before = 0;
    for (guint i = 0; i < count; i++)
        total += weights[i];
    guint64 given = 0;
    for (guint i = 0; i < count; i++) {
        before += weights[i];
        shares[i] = (guint64)((double)payload_size * (before / total) + 0.5) - given;
        given += shares[i];
    }
}
