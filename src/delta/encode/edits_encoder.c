#include "delta/encode/edits_encoder.h"

#include "delta/encode/edits_format.h"
#include "delta/encode/stream.h"
#include "delta/encode/x86_filter.h"
#include "delta/mix/changes.h"

/* Carried changes are more regular, which is worth one more of them in this many. */
#define CARRY_BIAS 4
/* Mixing is tried on changes that compress to this much, and kept if it saves a byte in this time.
 */
#define LEAST_MIXED_SIZE 2048
#define MICROSECONDS_PER_SAVED_BYTE 200
#define LEAST_FILTERED_RUN 4096u

struct Edits {
    GByteArray *streams[EDITS_STREAM_COUNT];
    GByteArray *packed[EDITS_STREAM_COUNT]; /* by stream_put, once it has been needed */
    GArray *matches;
    const guint8 *data;
    guint32 size;
    guint change_count;
    gboolean hasty;
};

static guint64 fold_sign(guint64 distance)
{
    return distance << 1 ^ (0 - (distance >> 63));
}

static void put_seek(GByteArray *out, SeekBases *bases, guint64 diagonal)
{
    guint base = 0;
    guint64 best = fold_sign(diagonal - bases->diagonals[0]);
    for (guint i = 1; i < SEEK_BASES; i++) {
        guint64 distance = fold_sign(diagonal - bases->diagonals[i]);
        if (distance < best / 4) {
            base = i;
            best = distance;
        }
    }
    wire_put_number(out, best << SEEK_BASE_BITS | base);
    seek_bases_use(bases, base, diagonal);
}

static void put_triples(Edits *edits, const GArray *matches, const guint8 *data)
{
    GByteArray **streams = edits->streams;
    SeekBases bases = {{0}};
    guint32 at = 0;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        wire_put_number(streams[EDITS_LITERAL_SIZES], match->at - at);
        g_byte_array_append(streams[EDITS_LITERALS], data + at, match->at - at);
        wire_put_number(streams[EDITS_MATCH_SIZES], match->size);
        put_seek(streams[EDITS_SEEKS], &bases, match->from - match->at);
        at = match_end(match);
    }
    g_byte_array_append(streams[EDITS_LITERALS], data + at, edits->size - at);
}

/* Turns `block` into `wanted`. Appends each change that this takes, and gives their number. */
static guint correct(guint8 *block, const guint8 *wanted, gsize size, gboolean carry,
                     GByteArray *out)
{
    guint count = 0;
    for (gsize at = 0;; at++, count++) {
        gsize gap = common_prefix(block + at, wanted + at, size - at);
        if ((at += gap) == size)
            return count;
        guint8 change = (guint8)(wanted[at] - block[at]);
        change_apply(block + at, block + size, change, carry);
        wire_put_number(out, gap);
        g_byte_array_append(out, &change, 1);
    }
}

static void put_changes(Edits *edits, guint8 *block, const guint8 *wanted, gsize size,
                        guint8 *spare)
{
    g_autoptr(GByteArray) plain = g_byte_array_new();
    g_autoptr(GByteArray) carried = g_byte_array_new();
    guint plain_count = correct(memcpy(spare, block, size), wanted, size, FALSE, plain);
    guint carried_count = correct(block, wanted, size, TRUE, carried);
    gboolean carry = carried_count < plain_count + plain_count / CARRY_BIAS;

    GByteArray *out = edits->streams[EDITS_CHANGES], *chosen = carry ? carried : plain;
    guint count = carry ? carried_count : plain_count;
    wire_put_number(out, (guint64)count << 1 | (carry ? 1 : 0));
    g_byte_array_append(out, chosen->data, chosen->len);
    edits->change_count += count;
}

Edits *edits_new(const MatchSources *sources, const guint8 *data, guint32 size, GError **error)
{
    g_assert(size <= EDITS_MAX_OUTPUT && sources->matches->len <= EDITS_MAX_MATCHES);
    g_autoptr(Edits) edits = g_new0(Edits, 1);
    edits->size = size;
    edits->data = data;
    edits->matches = g_array_ref((GArray *)sources->matches);
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++)
        edits->streams[i] = g_byte_array_new();
    put_triples(edits, sources->matches, data);

    g_autofree guint8 *block = g_malloc(MIN(size, EDITS_BLOCK));
    g_autofree guint8 *spare = g_malloc(MIN(size, EDITS_BLOCK));
    g_auto(Buffer) scratch = {0};
    for (guint32 start = 0; start < size; start += EDITS_BLOCK) {
        guint32 length = MIN(size - start, EDITS_BLOCK);
        memcpy(block, data + start, length);
        if (!gather_block(sources, start, start + length, block, &scratch, error))
            return NULL;
        put_changes(edits, block, data + start, length, spare);
    }
    return g_steal_pointer(&edits);
}

void edits_free(Edits *edits)
{
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        g_byte_array_unref(edits->streams[i]);
        g_clear_pointer(&edits->packed[i], g_byte_array_unref);
    }
    g_array_unref(edits->matches);
    g_free(edits);
}

void edits_hurry(Edits *edits)
{
    edits->hasty = TRUE;
}

gsize edits_estimate(const Edits *edits)
{
    gsize size = 0;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        gsize guess = stream_estimate(edits->streams[i]);
        /* LZMA gains more over the guess on literals than on numbers, unless they are noise. */
        gboolean high = i == EDITS_LITERALS && guess < edits->streams[i]->len / 2;
        size += high ? guess - guess / 8 : guess;
    }
    return size;
}

static gsize raw_size(const Edits *edits)
{
    return edits->streams[EDITS_LITERALS]->len + (gsize)RAW_PER_MATCH * edits->matches->len +
           (gsize)RAW_PER_CHANGE * edits->change_count;
}

gboolean edits_beat(const Edits *edits, gsize margin, const Edits *rival)
{
    /* The segment was cut to keep the rival within a player's memory. */
    if (raw_size(edits) > raw_size(rival))
        return FALSE;
    gsize ours = margin, theirs = 0;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        const GByteArray *a = edits->streams[i], *b = rival->streams[i];
        if (a->len != b->len || common_prefix(a->data, b->data, a->len) < a->len) {
            ours += stream_estimate(a);
            theirs += stream_estimate(b);
        }
    }
    return ours < theirs;
}

/* Turns a block of output back into what it was before its changes, which `wire` has next. */
static void undo_changes(Wire *wire, guint8 *block, gsize size)
{
    guint64 header = wire_number(wire);
    guint count = (guint)(header >> 1);
    g_autofree guint32 *changes = g_new(guint32, count); /* each its position, and its byte below */
    for (guint32 i = 0, at = 0; i < count; i++, at++) {
        at += (guint32)wire_number(wire);
        changes[i] = at << 8 | *wire_bytes(wire, 1);
    }
    while (count--) {
        guint8 *at = block + (changes[count] >> 8), number[4] = {0};
        gsize length = header & 1 ? MIN(sizeof number, (gsize)(block + size - at)) : 1;
        guint32 change = ((changes[count] & 0xff) ^ 0x80) - 0x80;
        store_le32(number, load_le32(memcpy(number, at, length)) - change);
        memcpy(at, number, length);
    }
}

/* A stream of METHOD_MIXED. */
static GByteArray *mix_changes(const Edits *edits, guint64 *work)
{
    const GByteArray *plain = edits->streams[EDITS_CHANGES];
    Wire changes = wire_over(plain->data, plain->len);
    g_autoptr(GByteArray) packed = g_byte_array_new();
    RangeCoder range = range_encoder(packed);
    g_auto(Buffer) memory = {0};
    g_autoptr(ChangeCoder) coder = change_coder_new(&range, edits->change_count, &memory);
    g_autofree guint8 *block = g_malloc(MIN(edits->size, EDITS_BLOCK));
    for (guint32 start = 0; start < edits->size; start += EDITS_BLOCK) {
        guint32 length = MIN(edits->size - start, EDITS_BLOCK);
        undo_changes(&changes, memcpy(block, edits->data + start, length), length);
        change_coder_run(coder, edits->matches, start, length, block, edits->data + start);
    }
    range_coder_finish(&range);
    *work = change_coder_work(coder);
    GByteArray *stream = g_byte_array_new();
    stream_put_packed(stream, METHOD_MIXED, edits->change_count, packed->data, packed->len);
    return stream;
}

static GByteArray *usual_stream(Edits *edits, guint index)
{
    if (!edits->packed[index]) {
        edits->packed[index] = g_byte_array_new();
        stream_put(edits->packed[index], edits->streams[index],
                   index == EDITS_LITERALS ? MATTER_BYTES : MATTER_NUMBERS, edits->hasty);
    }
    return edits->packed[index];
}

static GByteArray *changes_stream(Edits *edits, DeltaUses allowed, DeltaSegment *info)
{
    GByteArray *usual = usual_stream(edits, EDITS_CHANGES);
    if (!(allowed & USES_MIXING) || usual->len < LEAST_MIXED_SIZE)
        return g_byte_array_ref(usual);
    guint64 work = 0;
    g_autoptr(GByteArray) mixed = mix_changes(edits, &work);
    if (mixed->len + work / MICROSECONDS_PER_SAVED_BYTE >= usual->len)
        return g_byte_array_ref(usual);
    info->work += work;
    return g_steal_pointer(&mixed);
}

static GByteArray *literals_stream(Edits *edits, DeltaUses allowed)
{
    /* Between matches, literals have lost the positions by which the filter goes. */
    const GByteArray *plain = edits->streams[EDITS_LITERALS];
    if (!(allowed & USES_X86_FILTER) ||
        plain->len < LEAST_FILTERED_RUN * (edits->matches->len + 1) ||
        !x86_filter_suits(plain->data, plain->len))
        return g_byte_array_ref(usual_stream(edits, EDITS_LITERALS));
    g_autoptr(GByteArray) filtered = g_byte_array_new();
    stream_put(filtered, plain, MATTER_CODE, edits->hasty);
    GByteArray *usual = edits->packed[EDITS_LITERALS];
    return g_byte_array_ref(usual && usual->len <= filtered->len ? usual : filtered);
}

void edits_put(Edits *edits, DeltaUses allowed, GByteArray *payload, DeltaSegment *info)
{
    info->work += edits->size / 2000 + edits->matches->len / 5 + edits->change_count / 200;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        g_autoptr(GByteArray) packed = i == EDITS_CHANGES ? changes_stream(edits, allowed, info)
                                       : i == EDITS_LITERALS
                                           ? literals_stream(edits, allowed)
                                           : g_byte_array_ref(usual_stream(edits, i));
        g_byte_array_append(payload, packed->data, packed->len);
        Wire wire = wire_over(packed->data, packed->len);
        Stream stream = stream_read_to(&wire, G_MAXSIZE, METHOD_MIXED);
        info->work += stream_work(&stream);
        info->uses |= stream.method == METHOD_MIXED       ? USES_MIXING
                      : stream.method == METHOD_X86_LZMA2 ? USES_X86_FILTER
                                                          : 0;
    }
}
