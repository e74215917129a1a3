#include "delta/exe_sites.h"

/* A shorter match is too likely to be chance. */
#define LEAST_TELLING_SPAN 16

guint exe_spans(const ExePair *pair, const Match *match, Span spans[MOST_SPANS])
{
    guint count = 0;
    for (guint i = 0; i < pair->new.section_count; i++) {
        const ExeSection *new = &pair->new.sections[i];
        guint64 first = MAX(match->at, new->offset);
        guint64 last = MIN(match_end(match), new->offset + new->size);
        for (guint j = 0; first < last && j < pair->old.section_count; j++) {
            const ExeSection *old = &pair->old.sections[j];
            guint64 start = MAX(match->from + (first - match->at), old->offset);
            guint64 end = MIN(match->from + (last - match->at), old->offset + old->size);
            if (start >= end)
                continue;
            guint32 at = match->at + (guint32)(start - match->from);
            guint32 old_address = old->address + (guint32)(start - old->offset);
            guint32 new_address = new->address + (guint32)(at - new->offset);
            spans[count++] =
                (Span){at, (guint32)(end - start), old_address, new_address - old_address};
        }
    }
    return count;
}

/* These three look at the two bytes before a site. */
static gboolean is_branch(guint8 before, guint8 last)
{
    gboolean call_or_jump = (last & 0xfe) == 0xe8, rip_relative = (last & 0xc7) == 0x05;
    return call_or_jump | rip_relative | ((before == 0x0f) & ((last & 0xf0) == 0x80));
}

static gboolean is_immediate(guint8 before, guint8 last)
{
    gboolean move_or_push = (last & 0xf8) == 0xb8 || last == 0x68 || before == 0xc7;
    gboolean indexed = (before & 0xc7) == 0x84 || ((before & 0xc7) == 0x04 && (last & 7) == 5);
    return move_or_push || indexed;
}

static gboolean is_token(guint8 before, guint8 last, guint32 value)
{
    guint table = value >> 24;
    gboolean takes_token = last == 0x28 || (last >= 0x6f && last <= 0x81) || last == 0x8c ||
                           last == 0x8d || last == 0x8f || (last >= 0xa3 && last <= 0xa5) ||
                           last == 0xd0 || before == 0xfe;
    return takes_token && (table == 0x01 || table == 0x02 || table == 0x04 || table == 0x06 ||
                           table == 0x0a || table == 0x1b || table == 0x2b || table == 0x70);
}

static gboolean is_inside(const ExeImage *image, guint32 address)
{
    return address - image->low < image->high - image->low;
}

/* Inlined with a constant kind, so that each kind gets a tight loop of its own. */
G_ALWAYS_INLINE static inline guint find_in_code(const ExeImage *old, const Span *span,
                                                 const guint8 *bytes, guint32 start, guint32 end,
                                                 SiteKind kind, Site *sites)
{
    guint count = 0;
    for (guint32 at = MAX(start, 2); at < end; at++) {
        guint32 target = load_le32(bytes + at);
        guint8 before = bytes[at - 2], last = bytes[at - 1];
        gboolean found;
        if (kind == SITE_BRANCH) {
            target += span->old_address + at + 4;
            found = is_inside(old, target) & is_branch(before, last);
        } else if (kind == SITE_IMMEDIATE) {
            found = is_inside(old, target) && is_immediate(before, last);
        } else {
            found = is_token(before, last, target);
            target |= EXE_ADDRESS_LIMIT;
        }
        if (found) {
            sites[count++] = (Site){at, target};
            at += 3;
        }
    }
    return count;
}

static guint find_in_data(const ExeImage *old, const Span *span, const guint8 *bytes, guint32 start,
                          guint32 end, SiteKind kind, Site *sites)
{
    guint32 step = kind == SITE_POINTER ? 8 : 4;
    guint count = 0;
    for (guint32 at = start + (0 - (span->old_address + start)) % step;
         at < end && span->size - at >= step; at += step) {
        guint64 target = load_le32(bytes + at);
        if (kind == SITE_POINTER)
            target = load_le64(bytes + at) - old->base;
        else if (kind == SITE_OFFSET)
            target = (guint32)(target + span->old_address + at);
        sites[count] = (Site){at, (guint32)target};
        count += target <= G_MAXUINT32 && is_inside(old, (guint32)target);
    }
    return count;
}

guint exe_sites(const ExeImage *old, const Span *span, const guint8 *bytes, guint32 start,
                guint32 end, SiteKind kind, Site sites[MOST_SITES])
{
    end = MIN(end, span->size - MIN(span->size, 3));
    switch (kind) {
    case SITE_BRANCH:
        return find_in_code(old, span, bytes, start, end, SITE_BRANCH, sites);
    case SITE_IMMEDIATE:
        return find_in_code(old, span, bytes, start, end, SITE_IMMEDIATE, sites);
    case SITE_TOKEN:
        return find_in_code(old, span, bytes, start, end, SITE_TOKEN, sites);
    default:
        return find_in_data(old, span, bytes, start, end, kind, sites);
    }
}

static gint compare_old_addresses(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Span *)a)->old_address, ((const Span *)b)->old_address);
}

static GArray *telling_spans(const ExePair *pair, const GArray *matches)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint i = matches_find(matches, exe_pair_start(pair)); i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (match->at >= exe_pair_end(pair))
            break;
        Span spans[MOST_SPANS];
        for (guint j = 0, count = exe_spans(pair, match, spans); j < count; j++) {
            if (spans[j].size >= LEAST_TELLING_SPAN)
                g_array_append_val(all, spans[j]);
        }
    }
    g_array_sort(all, compare_old_addresses); /* which is stable */
    return all;
}

/* Takes the place of the moves at or after its address. */
static void push_move(GArray *moves, Move move)
{
    guint kept = moves->len;
    while (kept && g_array_index(moves, Move, kept - 1).address >= move.address)
        kept--;
    g_array_set_size(moves, kept + 1);
    g_array_index(moves, Move, kept) = move;
}

GArray *moves_of_matches(const ExePair *pair, const GArray *matches)
{
    g_autoptr(GArray) spans = telling_spans(pair, matches);
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(Move));
    push_move(moves, (Move){0, 0});
    guint32 end = 0, size = 0; /* of the span that told the last move */
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        if (span->old_address + span->size <= end)
            continue;
        guint32 start = span->size > size ? span->old_address : MAX(span->old_address, end);
        push_move(moves, (Move){start, span->shift});
        end = span->old_address + span->size;
        size = span->size;
    }
    push_move(moves, (Move){EXE_ADDRESS_LIMIT, 0});
    return moves;
}

GArray *moves_merge(const GArray *moves, const GArray *extra)
{
    GArray *merged = g_array_sized_new(FALSE, FALSE, sizeof(Move), moves->len + extra->len);
    for (guint i = 0, j = 0; i < moves->len || j < extra->len;) {
        gboolean first =
            j == extra->len || (i < moves->len && g_array_index(moves, Move, i).address <=
                                                      g_array_index(extra, Move, j).address);
        g_array_append_vals(
            merged, first ? &g_array_index(moves, Move, i++) : &g_array_index(extra, Move, j++), 1);
    }
    return merged;
}

guint moves_find(const GArray *moves, guint32 address)
{
    /* Written so that it compiles to no branch, as the outcomes cannot be foreseen. */
    const Move *items = (const Move *)moves->data;
    guint first = 0;
    for (guint count = moves->len; count > 1; count -= count / 2)
        first += items[first + count / 2].address <= address ? count / 2 : 0;
    return first;
}
