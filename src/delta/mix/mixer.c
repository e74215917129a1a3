#include "delta/mix/mixer.h"

/* A logit is ln(p / (1 - p)) in 256ths, and is smaller than this either way. */
#define LOGIT_LIMIT 2816
/* e^(-1/256), in parts of 2^31. */
#define ODDS_STEP 2139111403
#define STRETCH_SHIFT 4
#define HALF (PROBABILITY_ONE / 2)

#define INPUTS (2 * MIXER_CONTEXTS)
#define WEIGHT_ONE 16384
#define FIRST_WEIGHT 1280
#define WEIGHT_LIMIT 30000
/* In 32nds of the error. */
#define LEARNING_RATE 14
/* Nothing is learnt from a bit that was predicted this well, which saves time and slots. */
#define LEAST_ERROR 200
#define OUTCOME_RATE 6

/* What one context has seen. */
typedef struct {
    guint8 check;        /* the top of its hash */
    guint8 history;      /* a 1 and then its last bits, up to 7; 0 for an empty slot */
    guint16 probability; /* xor HALF, so that an empty slot's is even */
} Slot;
G_STATIC_ASSERT(sizeof(Slot) == MIXER_SLOT_SIZE);

typedef struct {
    gint16 stretch[PROBABILITY_ONE >> STRETCH_SHIFT]; /* from a probability to its logit */
    guint16 squash[2 * LOGIT_LIMIT];                  /* and back */
    guint8 rates[256]; /* how slowly a slot's probability moves after each history */
} Curves;

struct Mixer {
    const Curves *curves;
    Slot *slots;
    guint32 mask;
    gboolean sparse;
    guint16 outcomes[MIXER_CONTEXTS][256]; /* the probability after each history */
    gint16 weights[MIXER_SELECTORS][INPUTS];
};

static gpointer draw_curves(gpointer unused)
{
    Curves *curves = g_new(Curves, 1);
    const guint64 even = (guint64)1 << 32;
    guint64 odds = even;
    curves->squash[0] = 1;
    for (gint logit = 0; logit < LOGIT_LIMIT; logit++, odds = odds * ODDS_STEP >> 31) {
        guint64 probability = PROBABILITY_ONE * even / (even + odds);
        curves->squash[LOGIT_LIMIT + logit] = (guint16)probability;
        curves->squash[LOGIT_LIMIT - logit] = (guint16)(PROBABILITY_ONE - probability);
    }
    gint logit = 1 - LOGIT_LIMIT;
    for (guint i = 0; i < G_N_ELEMENTS(curves->stretch); i++) {
        while (curves->squash[LOGIT_LIMIT + logit] < (2 * i + 1) << (STRETCH_SHIFT - 1))
            logit++;
        curves->stretch[i] = (gint16)logit;
    }
    for (guint history = 0; history < G_N_ELEMENTS(curves->rates); history++)
        curves->rates[history] = history < 2 ? 1 : history < 8 ? 2 : history < 128 ? 3 : 5;
    return curves;
}

Mixer *mixer_new(gpointer slots, guint bits, gboolean sparse)
{
    static GOnce curves = G_ONCE_INIT;
    Mixer *mixer = g_new(Mixer, 1);
    mixer->curves = g_once(&curves, draw_curves, NULL);
    mixer->slots = slots;
    mixer->mask = (1u << bits) - 1;
    mixer->sparse = sparse;
    for (guint i = 0; i < MIXER_CONTEXTS; i++) {
        for (guint history = 0; history < G_N_ELEMENTS(mixer->outcomes[i]); history++)
            mixer->outcomes[i][history] = HALF;
    }
    for (guint i = 0; i < MIXER_SELECTORS; i++) {
        for (guint j = 0; j < INPUTS; j++)
            mixer->weights[i][j] = FIRST_WEIGHT;
    }
    return mixer;
}

void mixer_free(Mixer *mixer)
{
    g_free(mixer);
}

/* From here on little branches on the data, as its outcomes cannot be foreseen. */
static inline guint16 adapted(guint probability, guint bit, guint rate)
{
    return (guint16)(probability - (probability >> rate) +
                     ((0 - bit) & (PROBABILITY_ONE - 1) >> rate));
}

/* Written in 16 bits throughout, so that it compiles to a few vector instructions. */
static inline void train(gint16 *restrict weights, const gint16 *restrict inputs, gint16 error)
{
    for (guint i = 0; i < INPUTS; i++) {
        gint16 step = (gint16)((gint16)((gint16)((inputs[i] * error) >> 16) + 1) >> 1);
        gint16 weight = (gint16)(weights[i] + step);
        weight = (gint16)MIN(weight, WEIGHT_LIMIT);
        weights[i] = (gint16)MAX(weight, -WEIGHT_LIMIT);
    }
}

guint mixer_code(Mixer *mixer, RangeCoder *coder, const BitContexts *contexts, guint bit)
{
    const Curves *curves = mixer->curves;
    gint16 *weights = mixer->weights[contexts->selector], inputs[INPUTS];
    Slot seen[MIXER_CONTEXTS];
    /* Most of the time goes into missing the cache, so let all the misses overlap. */
#pragma GCC unroll 8
    for (guint i = 0; i < MIXER_CONTEXTS; i++)
        __builtin_prefetch(&mixer->slots[contexts->hashes[i] & mixer->mask]);
#pragma GCC unroll 8
    for (gsize i = 0; i < MIXER_CONTEXTS; i++) {
        Slot slot = mixer->slots[contexts->hashes[i] & mixer->mask];
        guint8 check = (guint8)(contexts->hashes[i] >> 24);
        guint known = 0 - (guint)(slot.check == check);
        seen[i] = (Slot){check, (guint8)(slot.history & known),
                         (guint16)((slot.probability & known) ^ HALF)};
        gint sign = 1 - 2 * (gint)(contexts->inverted >> i & 1);
        inputs[2 * i] =
            (gint16)(sign * curves->stretch[mixer->outcomes[i][seen[i].history] >> STRETCH_SHIFT]);
        inputs[2 * i + 1] = (gint16)(sign * curves->stretch[seen[i].probability >> STRETCH_SHIFT]);
    }
    gint32 sum = 0;
    for (guint i = 0; i < INPUTS; i++)
        sum += inputs[i] * weights[i];
    gint32 logit = CLAMP(sum / WEIGHT_ONE, 1 - LOGIT_LIMIT, LOGIT_LIMIT - 1);
    gint32 probability = curves->squash[LOGIT_LIMIT + logit];
    bit = range_code(coder, (guint32)probability, bit);

    gint32 error = (bit ? PROBABILITY_ONE : 0) - probability;
    if (ABS(error) < LEAST_ERROR)
        return bit;
    train(weights, inputs, (gint16)(error * LEARNING_RATE / 32));
    Slot spare;
#pragma GCC unroll 8
    for (guint i = 0; i < MIXER_CONTEXTS; i++) {
        guint own = bit ^ (contexts->inverted >> i & 1), history = seen[i].history;
        guint16 *outcome = &mixer->outcomes[i][history];
        *outcome = adapted(*outcome, own, OUTCOME_RATE);
        Slot *places[] = {&spare, &mixer->slots[contexts->hashes[i] & mixer->mask]};
        *places[(history | own | !mixer->sparse) != 0] =
            (Slot){seen[i].check, (guint8)(MAX(history, 1) << 1 | (history & 0x80) | own),
                   adapted(seen[i].probability, own, curves->rates[history]) ^ HALF};
    }
    return bit;
}
