#include "delta/encode/edits_decoder.h"

#include "delta/encode/edits_format.h"
#include "delta/mix/changes.h"

struct EditsDecoder {
    Buffer plain, block, scratch, mixing;
    GArray *matches;
    Wire streams[EDITS_STREAM_COUNT];
    guint32 mixed_changes; /* how many there are, if their stream is mixed; else 0 */
    const DeltaInput *source;
    guint32 size;
};

gboolean fail_payload(GError **error)
{
    return fail(error, FAIL_DAMAGED, _("The patch is damaged. Download it or make it again."));
}

EditsDecoder *edits_decoder_new(void)
{
    EditsDecoder *decoder = g_new0(EditsDecoder, 1);
    decoder->matches = matches_new();
    return decoder;
}

void edits_decoder_free(EditsDecoder *decoder)
{
    buffer_clear(&decoder->plain);
    buffer_clear(&decoder->block);
    buffer_clear(&decoder->scratch);
    buffer_clear(&decoder->mixing);
    g_array_unref(decoder->matches);
    g_free(decoder);
}

static gboolean unpack_streams(EditsDecoder *decoder, Wire *payload, StreamMethod last_method)
{
    Stream streams[EDITS_STREAM_COUNT];
    gsize total = 0, room = 0;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        streams[i] = stream_read_to(payload, EDITS_MAX_PLAIN - total, last_method);
        total += streams[i].size;
        room += stream_room(&streams[i]);
    }
    if (payload->bad || wire_left(payload))
        return FALSE;

    guint8 *plain = buffer_reserve(&decoder->plain, room);
    const Stream *changes = &streams[EDITS_CHANGES];
    decoder->mixed_changes = changes->method == METHOD_MIXED ? (guint32)changes->size : 0;
    for (guint i = 0; i < EDITS_STREAM_COUNT; i++) {
        decoder->streams[i] = i == EDITS_CHANGES && decoder->mixed_changes
                                  ? changes->packed
                                  : stream_unpack(&streams[i], plain);
        if (decoder->streams[i].bad)
            return FALSE;
        plain += stream_room(&streams[i]);
    }
    return TRUE;
}

static guint64 read_diagonal(Wire *seeks, SeekBases *bases)
{
    guint64 code = wire_number(seeks), folded = code >> SEEK_BASE_BITS;
    guint base = code % SEEK_BASES;
    guint64 diagonal = bases->diagonals[base] + (folded >> 1 ^ (0 - (folded & 1)));
    seek_bases_use(bases, base, diagonal);
    return diagonal;
}

/* Afterwards the matches lie inside source and output, and the literals fill exactly the rest. */
static gboolean read_matches(EditsDecoder *decoder)
{
    Wire *literal_sizes = &decoder->streams[EDITS_LITERAL_SIZES];
    Wire *match_sizes = &decoder->streams[EDITS_MATCH_SIZES],
         *seeks = &decoder->streams[EDITS_SEEKS];
    SeekBases bases = {{0}};
    guint32 at = 0, matched = 0;
    g_array_set_size(decoder->matches, 0);
    while (wire_left(match_sizes)) {
        Match match = {.at = at + (guint32)wire_number_to(literal_sizes, decoder->size - at)};
        match.size = (guint32)wire_number_to(match_sizes, decoder->size - match.at);
        match.from = read_diagonal(seeks, &bases) + match.at;
        if (!match.size || !range_fits(match.from, match.size, decoder->source->size) ||
            decoder->matches->len == EDITS_MAX_MATCHES)
            return FALSE;
        g_array_append_val(decoder->matches, match);
        at = match_end(&match);
        matched += match.size;
    }
    return !literal_sizes->bad && !wire_left(literal_sizes) && !seeks->bad && !wire_left(seeks) &&
           wire_left(&decoder->streams[EDITS_LITERALS]) == decoder->size - matched;
}

gboolean edits_decoder_load(EditsDecoder *decoder, Wire payload, StreamMethod last_method,
                            guint64 size, const DeltaInput *source, GError **error)
{
    decoder->source = source;
    decoder->size = (guint32)size;
    if (size > EDITS_MAX_OUTPUT || !unpack_streams(decoder, &payload, last_method) ||
        !read_matches(decoder))
        return fail_payload(error);
    return TRUE;
}

const GArray *edits_decoder_matches(const EditsDecoder *decoder)
{
    return decoder->matches;
}

static void place_literals(EditsDecoder *decoder, guint32 start, guint32 end, guint8 *block)
{
    const GArray *matches = decoder->matches;
    guint32 at = start;
    for (guint i = matches_find(matches, start); at < end; i++) {
        const Match *match = i < matches->len ? &g_array_index(matches, Match, i) : NULL;
        guint32 stop = match ? MIN(match->at, end) : end;
        if (stop > at)
            memcpy(block + (at - start), wire_bytes(&decoder->streams[EDITS_LITERALS], stop - at),
                   stop - at);
        at = match ? match_end(match) : end;
    }
}

static gboolean apply_changes(Wire *wire, guint8 *block, gsize size)
{
    guint64 header = wire_number(wire);
    gboolean carry = (header & 1) != 0;
    gsize at = 0;
    for (guint64 count = header >> 1; count; count--) {
        /* Most gaps take one byte, and this loop is the hottest in an update. */
        guint64 gap = wire->at < wire->end && *wire->at < 0x80 ? *wire->at++ : wire_number(wire);
        if (gap >= size - at || wire->at == wire->end)
            return FALSE;
        at += gap;
        change_apply(block + at++, block + size, *wire->at++, carry);
    }
    return !wire->bad;
}

gboolean edits_decoder_run(EditsDecoder *decoder, const Predictor *predictor, DeltaWrite write,
                           gpointer user, GError **error)
{
    MatchSources sources = {decoder->source, decoder->matches, predictor};
    guint8 *block = buffer_reserve(&decoder->block, MIN(decoder->size, EDITS_BLOCK));
    Wire *changes = &decoder->streams[EDITS_CHANGES];
    RangeCoder range = range_decoder(*changes);
    g_autoptr(ChangeCoder) coder =
        decoder->mixed_changes ? change_coder_new(&range, decoder->mixed_changes, &decoder->mixing)
                               : NULL;
    for (guint32 start = 0; start < decoder->size; start += EDITS_BLOCK) {
        guint32 length = MIN(decoder->size - start, EDITS_BLOCK);
        if (!gather_block(&sources, start, start + length, block, &decoder->scratch, error))
            return FALSE;
        place_literals(decoder, start, start + length, block);
        if (coder ? !change_coder_run(coder, decoder->matches, start, length, block, NULL)
                  : !apply_changes(changes, block, length))
            return fail_payload(error);
        if (!write(user, block, length, error))
            return FALSE;
    }
    if (coder ? !range_coder_finish(&range) : wire_left(changes) > 0)
        return fail_payload(error);
    return TRUE;
}
