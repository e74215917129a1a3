#include "delta/mix/changes.h"

#include "delta/mix/mixer.h"

#define LEAST_BITS 12
#define MOST_VALUE_BITS 20
#define MOST_FLAG_BITS 19

/* After this many unchanged bytes, the distance to the next change is coded as a number. */
#define QUIET 512
#define SKIP_BITS 22

/* Most bytes are so sure to stay that one small context predicts them, with no mixing. */
#define CALM_BITS 16
#define CALM_BELOW 700
#define CALM_AT_FIRST 2000
#define CALM_LONG_GAP 32
#define CALM_RATE 7
#define CALM_SURPRISE 512

/* The first so many contexts of a value predict its difference from the matched byte. */
#define DIFFERENCE_CONTEXTS 6

#define MIXES_PER_MICROSECOND 12
#define BYTES_PER_MICROSECOND 100
/* What was hard to predict has also missed the cache. */
#define MICROSECONDS_PER_PACKED_BYTE 3

struct ChangeCoder {
    RangeCoder *range;
    Mixer *flags, *values;
    /* Each has its latest byte lowest. */
    guint64 old, new;     /* the bytes before this one, as matched and as made */
    guint64 deltas, gaps; /* of the last changes */
    guint32 gap;          /* bytes since the last change */
    guint32 run;          /* changes in a row */
    guint16 skip_lengths[SKIP_BITS];
    guint16 calm[1 << CALM_BITS]; /* the probability of a change; 0 before the first use */
    guint64 mixes, bytes;
};

ChangeCoder *change_coder_new(RangeCoder *range, guint32 changes, Buffer *memory)
{
    ChangeCoder *coder = g_new0(ChangeCoder, 1);
    guint bits = MAX(g_bit_storage(changes) + 5, LEAST_BITS);
    guint flag_bits = MIN(bits, MOST_FLAG_BITS), value_bits = MIN(bits, MOST_VALUE_BITS);
    gsize flag_size = (gsize)MIXER_SLOT_SIZE << flag_bits;
    gsize size = flag_size + ((gsize)MIXER_SLOT_SIZE << value_bits);
    guint8 *slots = buffer_reserve(memory, size + MIXER_ALIGNMENT);
    slots = memset(slots + (0 - (guintptr)slots) % MIXER_ALIGNMENT, 0, size);
    coder->range = range;
    coder->flags = mixer_new(slots, flag_bits, TRUE);
    coder->values = mixer_new(slots + flag_size, value_bits, FALSE);
    for (guint i = 0; i < SKIP_BITS; i++)
        coder->skip_lengths[i] = PROBABILITY_ONE / 2;
    return coder;
}

void change_coder_free(ChangeCoder *coder)
{
    mixer_free(coder->flags);
    mixer_free(coder->values);
    g_free(coder);
}

static inline guint64 last(guint64 bytes, guint count)
{
    return bytes & (((guint64)1 << 8 * count) - 1);
}

/* Right after a change, its difference and whether it wrapped, which tell of a carry; else the gap.
 */
static guint64 nearby(const ChangeCoder *c, guint32 longest_gap)
{
    if (c->gap)
        return 512 + MIN(c->gap, longest_gap);
    return last(c->deltas, 1) | (guint64)((guint8)c->new < (guint8)c->old) << 8;
}

/* `ahead` has this matched byte lowest, and then the next three. */
static guint mix_flag(ChangeCoder *c, guint64 ahead, guint32 in_match, guint flag)
{
    guint64 gap = MIN(c->gap, 255), near = nearby(c, 4);
    const guint64 values[MIXER_CONTEXTS] = {
        last(c->new, 1) << 24 | near << 8 | last(ahead, 1),
        last(c->new, 3) << 8 | MIN(gap, 4),
        last(c->old, 1) << 32 | last(ahead, 3) << 8 | !gap,
        ahead << 16 | near,
        last(c->gaps, 2) << 8 | gap,
        last(c->old, 5) << 24 | last(ahead, 2) << 8 | !gap,
        last(c->gaps, 4) << 24 | last(c->deltas, 2) << 8 | gap,
        last(c->new, 2) << 32 | last(ahead >> 8, 2) << 16 | MIN(gap, 4),
    };
    guint gap_class = gap < 4 ? (guint)gap : MIN(g_bit_storage(c->gap) + 1, 11);
    BitContexts contexts = {.selector = gap_class + (in_match < 8 ? 12 : 0)};
#pragma GCC unroll 8
    for (guint i = 0; i < MIXER_CONTEXTS; i++)
        contexts.hashes[i] = mixer_hash(values[i], i);
    c->mixes++;
    return mixer_code(c->flags, c->range, &contexts, flag);
}

/* Whether the byte changes. */
static guint code_flag(ChangeCoder *c, guint32 ahead, guint32 in_match, guint flag)
{
    guint32 context = (guint32)last(c->new, 1) << 16 | (ahead & 0xff) << 8 |
                      (MIN(c->gap, 4) + (c->gap >= CALM_LONG_GAP));
    guint16 *calm = &c->calm[context * 0x9e3779b1u >> (32 - CALM_BITS)];
    guint chance = *calm ? *calm : CALM_AT_FIRST;
    if (chance < CALM_BELOW) {
        flag = range_code(c->range, chance, flag);
        *calm = (guint16)(flag ? chance + CALM_SURPRISE : chance - ((chance + 63) >> CALM_RATE));
    } else {
        flag = mix_flag(c, ahead, in_match, flag);
        *calm = (guint16)(flag ? chance + ((PROBABILITY_ONE - 1 - chance) >> CALM_RATE)
                               : chance - (chance >> (CALM_RATE - 1)));
    }
    return flag;
}

/*
 * What a byte changes to, lowest bit first. In that order each bit of the difference follows from
 * the same bit of the byte, so some contexts predict the one and some the other.
 */
static guint8 code_value(ChangeCoder *c, guint64 ahead, guint8 byte)
{
    guint64 gap = MIN(c->gap, 255), near = nearby(c, 0);
    const guint64 values[MIXER_CONTEXTS] = {
        near << 8 | MIN(c->run, 4),
        last(c->new, 1) << 24 | near << 8 | last(ahead, 1),
        last(c->old, 1) << 40 | last(ahead, 3) << 16 | near,
        last(c->deltas, 2) << 8 | MIN(gap, 4),
        last(c->deltas, 4) << 16 | last(c->gaps, 1) << 8 | gap,
        last(ahead >> 8, 2) << 16 | near,
        last(c->new, 2),
        last(c->new, 1),
    };
    guint32 hashes[MIXER_CONTEXTS];
    for (guint i = 0; i < MIXER_CONTEXTS; i++)
        hashes[i] = mixer_hash(values[i], i);
    guint known = 0;
    for (guint bit = 0; bit < 8; bit++) {
        guint top = 1u << bit, difference = known - (guint8)ahead;
        BitContexts contexts = {
            .inverted = difference & top ? (1u << DIFFERENCE_CONTEXTS) - 1 : 0,
            .selector = 8 * (gap ? 0 : MIN(c->run, 3)) + bit,
        };
#pragma GCC unroll 8
        for (guint i = 0; i < MIXER_CONTEXTS; i++) {
            /* Each half of the byte stays within one cache line. */
            guint path = ((i < DIFFERENCE_CONTEXTS ? difference : known) & (top - 1)) | top;
            contexts.hashes[i] = bit < 4
                                     ? hashes[i] ^ path
                                     : (hashes[i] + ((path & 15) + 1) * 0x2f0b4c50u) ^ path >> 4;
        }
        known |= mixer_code(c->values, c->range, &contexts, byte >> bit & 1) << bit;
    }
    c->mixes += 8;
    return (guint8)known;
}

/* Its length in unary, with an adaptive probability for each step, and then its bits as they are.
 */
static guint32 code_skip(ChangeCoder *coder, guint32 number)
{
    guint32 length = 0, known = 1;
    for (number++; length < SKIP_BITS; length++) {
        guint16 *chance = &coder->skip_lengths[length];
        guint longer = range_code(coder->range, *chance, number >> length > 1);
        *chance = (guint16)(longer ? *chance + ((PROBABILITY_ONE - *chance) >> 5)
                                   : *chance - (*chance >> 5));
        if (!longer)
            break;
    }
    while (length--)
        known = known << 1 | range_code(coder->range, PROBABILITY_ONE / 2, number >> length & 1);
    return known - 1;
}

/* Takes the contexts from the bytes before `at`, after some were passed over. */
static void look_back(ChangeCoder *coder, const guint8 *block, guint32 at)
{
    for (guint32 i = at - MIN(at, 8); i < at; i++)
        coder->old = coder->new = coder->new << 8 | block[i];
}

/* Where the next change is, or `end`. */
static guint32 skip_quiet(ChangeCoder *coder, const guint8 *block, const guint8 *wanted, guint32 at,
                          guint32 end)
{
    guint32 same = wanted ? (guint32)common_prefix(block + at, wanted + at, end - at) : 0;
    guint32 skip = code_skip(coder, same == end - at ? 0 : same + 1);
    at = skip ? at + MIN(skip - 1, end - at) : end;
    look_back(coder, block, at);
    return at;
}

static void note_change(ChangeCoder *coder, guint8 old, guint8 new)
{
    coder->deltas = coder->deltas << 8 | (guint8)(new - old);
    coder->gaps = coder->gaps << 8 | MIN(coder->gap, 255);
    coder->run = coder->gap ? 1 : coder->run + 1;
    coder->gap = 0;
}

static void code_match(ChangeCoder *coder, guint8 *block, const guint8 *wanted, guint32 first,
                       guint32 end)
{
    look_back(coder, block, first);
    for (guint32 at = first, quiet = 0; at < end; at++) {
        gboolean skipped = quiet == QUIET;
        if (skipped && (at = skip_quiet(coder, block, wanted, at, end)) == end)
            return;
        guint8 rest[4] = {0}, byte = wanted ? wanted[at] : 0, old = block[at];
        guint32 ahead =
            load_le32(end - at >= sizeof rest ? block + at : memcpy(rest, block + at, end - at));
        if (skipped || code_flag(coder, ahead, at - first, byte != old)) {
            block[at] = code_value(coder, ahead, byte);
            note_change(coder, old, block[at]);
            quiet = 0;
        } else {
            coder->gap++;
            quiet++;
        }
        coder->old = coder->old << 8 | old;
        coder->new = coder->new << 8 | block[at];
        coder->bytes++;
    }
}

gboolean change_coder_run(ChangeCoder *coder, const GArray *matches, guint32 start, guint32 size,
                          guint8 *block, const guint8 *wanted)
{
    for (guint i = matches_find(matches, start); i < matches->len && !coder->range->in.bad; i++) {
        const Match *whole = &g_array_index(matches, Match, i);
        if (whole->at >= start + size)
            break;
        Match match = match_clip(whole, start, start + size);
        code_match(coder, block, wanted, match.at - start, match_end(&match) - start);
    }
    return !coder->range->in.bad;
}

guint64 change_coder_work(const ChangeCoder *coder)
{
    return coder->mixes / MIXES_PER_MICROSECOND + coder->bytes / BYTES_PER_MICROSECOND +
           (guint64)coder->range->out->len * MICROSECONDS_PER_PACKED_BYTE;
}
