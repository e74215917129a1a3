#include "delta/transform/exe/apply.h"

#include "delta/encode/edits_format.h"
#include "delta/encode/stream.h"
#include "delta/kinds.h"
#include "delta/transform/exe/sites.h"

#define SHORTCUT_BITS 12

typedef struct {
    guint32 at, value;
} Guess;

typedef struct {
    const ExeModel *model;
    const GArray *matches;
    guint current; /* the pair that the output has reached */
    GArray *moves; /* all of that pair's, once they are needed */
    guint
        shortcuts[(1 << SHORTCUT_BITS) + 1]; /* the move at the start of each slice of addresses */
    guint slice_bits;
    Guess guesses[SITE_KIND_COUNT * MAX_SITES];
} Prediction;

static void prepare_moves(Prediction *prediction, const ExePair *pair)
{
    g_autoptr(GArray) told = moves_of_matches(pair, prediction->matches);
    GArray *moves = prediction->moves = moves_merge(told, pair->moves);
    prediction->slice_bits = MAX(g_bit_storage(pair->old.high), SHORTCUT_BITS) - SHORTCUT_BITS;
    for (guint slice = 0, move = 0; slice < G_N_ELEMENTS(prediction->shortcuts); slice++) {
        guint64 address = (guint64)slice << prediction->slice_bits;
        while (move + 1 < moves->len && g_array_index(moves, ExeMove, move + 1).address <= address)
            move++;
        prediction->shortcuts[slice] = move;
    }
}

static guint32 shift_of(const Prediction *prediction, guint32 target)
{
    const ExeMove *moves = (const ExeMove *)prediction->moves->data;
    guint slice = MIN(target >> prediction->slice_bits, 1u << SHORTCUT_BITS);
    guint first = prediction->shortcuts[slice];
    guint end =
        slice >> SHORTCUT_BITS ? prediction->moves->len : prediction->shortcuts[slice + 1] + 1;
    return moves[first + moves_find(moves + first, end - first, target)].shift;
}

/* One site may be of two kinds, so all are read before any is written. */
static void adjust_page(Prediction *prediction, const ExePair *pair, const ExeSpan *span,
                        guint8 *bytes, guint32 start, guint32 end)
{
    guint mask = prediction->model->masks->data[(span->at + start) / EXE_PAGE_SIZE];
    Guess *guess = prediction->guesses;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        Site sites[MAX_SITES];
        guint count = mask & 1u << kind ? exe_sites(pair, span, bytes, start, end, kind, sites) : 0;
        for (const Site *site = sites; site < sites + count; site++) {
            guint32 shift = shift_of(prediction, site->target);
            guint32 value = load_le32(bytes + site->at) + site_growth(site, shift);
            *guess++ = (Guess){site->at, value};
        }
    }
    for (const Guess *next = prediction->guesses; next < guess; next++)
        store_le32(bytes + next->at, next->value);
}

static void adjust_span(Prediction *prediction, const ExePair *pair, const ExeSpan *span,
                        guint8 *bytes)
{
    for (guint32 start = 0, end; start < span->size; start = end) {
        end = span_page_end(span, start);
        adjust_page(prediction, pair, span, bytes, start, end);
    }
}

static void adjust(gpointer self, const Match *match, guint8 *bytes)
{
    Prediction *prediction = self;
    const GArray *pairs = prediction->model->pairs;
    for (; prediction->current < pairs->len; prediction->current++) {
        const ExePair *pair = &g_array_index(pairs, ExePair, prediction->current);
        ExeSpan spans[MAX_SPANS];
        guint count = exe_spans(pair, match, spans);
        if (count && !prediction->moves)
            prepare_moves(prediction, pair);
        for (guint i = 0; i < count; i++)
            adjust_span(prediction, pair, &spans[i], bytes + (spans[i].at - match->at));
        if (match_end(match) < exe_pair_end(pair))
            return;
        g_clear_pointer(&prediction->moves, g_array_unref);
    }
}

Predictor exe_predictor_new(const ExeModel *model, const GArray *matches)
{
    Prediction *prediction = g_new(Prediction, 1);
    *prediction = (Prediction){model, matches};
    return (Predictor){adjust, prediction};
}

void exe_predictor_clear(Predictor *predictor)
{
    Prediction *prediction = predictor->self;
    g_clear_pointer(&prediction->moves, g_array_unref);
    g_free(prediction);
}

gboolean exe_apply(EditsDecoder *decoder, Wire payload, const DeltaJob *job, GError **error)
{
    Stream header = stream_read(&payload, EXE_MAX_HEADER);
    if (!edits_decoder_load(decoder, payload, kind_last_method(job->kind), job->size, job->old,
                            error))
        return FALSE;
    g_autofree guint8 *room = g_malloc(stream_room(&header));
    g_autoptr(ExeModel) model = exe_model_parse(stream_unpack(&header, room), (guint32)job->size);
    if (!model)
        return fail_payload(error);
    g_auto(Predictor) predictor = exe_predictor_new(model, edits_decoder_matches(decoder));
    return edits_decoder_run(decoder, &predictor, job->write, job->user, error);
}
