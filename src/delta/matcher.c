#include "delta/matcher.h"

/* Estimates of compressed size, in eighths of a bit. */
#define COST_LITERAL 46
#define COST_EXPECTED_LITERAL 28
#define COST_LITERAL_RUN 32
#define COST_CHANGE 104
#define COST_NEXT_CHANGE 64
#define COST_KNOWN_CHANGE 40
#define COST_KNOWN_NEXT 16
#define KNOWN_SPAN 2048
#define KNOWN_AFTER 24
#define COST_MATCH 136
#define COST_SEEK_BIT 9
#define COST_RETURN 16
/* A diagonal is dropped once it is this much worse than entering it afresh. */
#define COST_SLACK 16
#define COST_GIVE_UP 300

#define MOST_TRACKS 6
#define RECENT_COUNT 4
/* A match this long becomes the home diagonal, to which a path returns cheaply. */
#define HOME_SIZE 48
/* An exact run this long is crossed in one step. */
#define LEAP_SIZE 8
#define SEARCH_RUN 4
#define MOST_LOOK_BACK 128
#define MOST_LOOK_AHEAD 64
#define QUIET_SIZE 512

#define QUIET_PERIOD 32
#define NUMBER_SIZE 4
#define RESUME_SIZE 8
#define MOST_FAR_LEADS 4
#define FAR_DISTANCE (1 << 18)
#define NEAR_BITS 12
#define NEAR_KEY 4
#define NEAR_BEHIND 256
#define NEAR_AHEAD 1024
#define GUESS_BITS 14

#define LITERAL G_MININT32

/* The cheapest description of the slice up to some position, by its last element. */
typedef struct {
    guint32 cost;
    guint32 start;
    gint32 diagonal; /* or LITERAL */
    gint32 home;
} Step;

/* The cheapest description so far that ends with a match on one diagonal. */
typedef struct {
    Step step;
    guint32 end;      /* where the slice or the old bytes run out */
    gboolean changed; /* the last byte differed */
    guint16 changes;  /* the last two differences */
} Track;

struct Matcher {
    const ViewBytes *old;
    const guint8 *new;
    guint32 size;

    guint32 at;
    guint32 floor; /* steps are known at every position from here to `at` */
    Step literal;
    Track tracks[MOST_TRACKS];
    guint track_count;
    gint32 recent[RECENT_COUNT];
    guint32 rest_start, rest_end, prefetched;
    guint32 last_lead; /* where a diagonal was last taken up */

    gint64 near_start, near_end;     /* the old positions that `near` has seen */
    guint32 near[1 << NEAR_BITS];    /* by a short key, for small edits */
    guint8 guesses[1 << GUESS_BITS]; /* the byte that last followed three others */
    guint32 known[1 << 16];          /* where a pair of differences stops being familiar */
    Step steps[MATCHER_MOST_SLICE + 1];
};

Matcher *matcher_new(void)
{
    return g_new(Matcher, 1);
}

void matcher_free(Matcher *matcher)
{
    g_free(matcher);
}

static const guint8 *old_at(const Matcher *m, gint32 diagonal, guint32 at)
{
    return m->old->data + ((gint64)at + diagonal);
}

static guint32 seek_cost(gint32 from, gint32 to)
{
    return COST_SEEK_BIT * g_bit_storage((gulong)ABS(to - from));
}

/* What it costs to begin a match after `step`. */
static guint32 entry_cost(const Step *step, gint32 diagonal)
{
    guint32 seek = diagonal == step->home ? COST_RETURN : seek_cost(step->home, diagonal) + 16;
    return step->cost + COST_MATCH + seek;
}

static gboolean is_tracked(const Matcher *m, gint32 diagonal)
{
    for (guint i = 0; i < m->track_count; i++) {
        if (m->tracks[i].step.diagonal == diagonal)
            return TRUE;
    }
    return FALSE;
}

/* Walks back along a newly found diagonal to the place where entering it is cheapest. */
static Track enter(const Matcher *m, gint32 diagonal)
{
    guint32 lowest = (guint32)MAX(MAX((gint64)m->at - MOST_LOOK_BACK, m->floor), -(gint64)diagonal);
    guint32 start = m->at, cost = entry_cost(&m->steps[start], diagonal), changes = 0;
    gboolean changed = FALSE;
    for (guint32 at = m->at; at-- > lowest;) {
        gboolean differs = m->new[at] != *old_at(m, diagonal, at);
        changes += !differs ? 0 : changed ? COST_NEXT_CHANGE : COST_CHANGE;
        changed = differs;
        guint32 here = entry_cost(&m->steps[at], diagonal) + changes;
        if (here <= cost) {
            cost = here;
            start = at;
        } else if (here > cost + COST_GIVE_UP) {
            break;
        }
    }
    guint32 end = (guint32)MIN(m->size, (gint64)m->old->size - diagonal);
    return (Track){{cost, start, diagonal, m->steps[start].home}, end};
}

static void follow(Matcher *m, gint32 diagonal)
{
    Track track = enter(m, diagonal);
    m->last_lead = m->at;
    if (m->track_count < MOST_TRACKS) {
        m->tracks[m->track_count++] = track;
        return;
    }
    Track *worst = m->tracks;
    for (guint i = 1; i < MOST_TRACKS; i++) {
        if (m->tracks[i].step.cost > worst->step.cost)
            worst = &m->tracks[i];
    }
    *worst = track;
}

/* How many bytes from here on a diagonal has right, up to `most`. */
static guint32 run_ahead(const Matcher *m, gint32 diagonal, guint32 most)
{
    gint64 from = (gint64)m->at + diagonal;
    if (from < 0 || from >= (gint64)m->old->size)
        return 0;
    gsize room = MIN(m->size - m->at, m->old->size - (gsize)from);
    return (guint32)common_prefix(m->new + m->at, m->old->data + from, MIN(room, most));
}

static void search_recent(Matcher *m, guint32 to_beat)
{
    for (guint i = 0; i < RECENT_COUNT; i++) {
        gint32 diagonal = m->recent[i];
        guint32 wanted = MAX(4, to_beat + 1);
        if (run_ahead(m, diagonal, 16) >= wanted && !is_tracked(m, diagonal))
            follow(m, diagonal);
    }
}

static guint near_slot(const guint8 *key)
{
    guint64 bytes = load_le64(key) << (64 - 8 * NEAR_KEY);
    return (guint)(bytes * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - NEAR_BITS));
}

/* Short matches pay only close to the home diagonal, where a seek is cheap. */
static void search_near(Matcher *m)
{
    gint64 centre = (gint64)m->at + m->steps[m->at].home;
    gint64 start = MAX(centre - NEAR_BEHIND, 0);
    gint64 end = MIN(centre + NEAR_AHEAD, (gint64)m->old->size - 8);
    if (start < m->near_start || start > m->near_end)
        m->near_start = m->near_end = start;
    for (; m->near_end < end; m->near_end++)
        m->near[near_slot(m->old->data + m->near_end)] = (guint32)m->near_end;
    m->near_start = MAX(m->near_start, m->near_end - (1 << NEAR_BITS));

    gint32 diagonal = (gint32)m->near[near_slot(m->new + m->at)] - (gint32)m->at;
    if (run_ahead(m, diagonal, 8) >= NEAR_KEY && !is_tracked(m, diagonal))
        follow(m, diagonal);
}

/* A common key has many places, each a cache miss to check, and a rarer key is never far off. */
static guint thin_out(const Matcher *m, guint32 *found, guint count)
{
    gint64 centre = (gint64)m->at + m->steps[m->at].home;
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        if (i < MOST_FAR_LEADS || ABS(found[i] - centre) < FAR_DISTANCE) {
            __builtin_prefetch(m->old->data + found[i]);
            found[kept++] = found[i];
        }
    }
    return kept;
}

static void search_everywhere(Matcher *m)
{
    m->prefetched = MAX(m->prefetched, m->at);
    for (; m->prefetched <= MIN(m->at + SEED_STRIDE, m->size - SEED_SIZE); m->prefetched++)
        seed_index_prefetch(&m->old->index, m->new + m->prefetched);
    guint32 found[SEED_MOST_FOUND];
    guint count = thin_out(m, found, seed_index_find(&m->old->index, m->new + m->at, found));

    gint32 best = LITERAL, best_gain = G_MININT32;
    guint32 best_run = 0;
    for (guint i = 0; i < count; i++) {
        gint32 diagonal = (gint32)found[i] - (gint32)m->at;
        guint32 run = run_ahead(m, diagonal, MOST_LOOK_AHEAD);
        gint32 gain =
            (gint32)(run * COST_EXPECTED_LITERAL - seek_cost(m->steps[m->at].home, diagonal));
        if (run >= SEED_SIZE && gain > best_gain) {
            best = diagonal;
            best_gain = gain;
            best_run = run;
        }
    }
    if (best == LITERAL || is_tracked(m, best))
        return;
    follow(m, best);
    /* Once each phase of the index has had its turn, there is no need to look within this run. */
    if (m->rest_end <= m->at) {
        m->rest_start = m->at + SEED_STRIDE;
        m->rest_end = m->at + best_run - (SEED_STRIDE - 1);
    }
}

/* Whether the best diagonal goes on after one changed number, at `at`. */
static gboolean resumes(const Matcher *m, guint32 at)
{
    gint32 diagonal = m->steps[m->at].diagonal;
    guint32 end = at + NUMBER_SIZE + RESUME_SIZE;
    return diagonal != LITERAL && end <= m->size &&
           (gint64)end + diagonal <= (gint64)m->old->size &&
           memcmp(m->new + at + NUMBER_SIZE, old_at(m, diagonal, at + NUMBER_SIZE), RESUME_SIZE) ==
               0;
}

/* Looks for diagonals that have more than `to_beat` bytes right from here. */
static void search(Matcher *m, guint32 to_beat)
{
    if (m->size - m->at < SEED_SIZE || (m->at >= m->rest_start && m->at < m->rest_end))
        return;
    /* Far into data that is all new, look only at a few positions in a row now and then. */
    if (m->at - m->last_lead > QUIET_SIZE && m->at % QUIET_PERIOD >= SEED_STRIDE)
        return;
    if (resumes(m, m->at + to_beat)) {
        m->rest_start = m->at;
        m->rest_end = m->at + to_beat + NUMBER_SIZE;
        return;
    }
    search_recent(m, to_beat);
    if (!to_beat)
        search_near(m);
    search_everywhere(m);
}

/* Bytes that repeat what came earlier will compress well. */
static guint32 literal_cost(Matcher *m)
{
    if (m->at < 4)
        return COST_LITERAL;
    guint32 context = load_le32(m->new + m->at - 4) >> 8;
    guint8 *guess = &m->guesses[context * 0x9e3779b1u >> (32 - GUESS_BITS)];
    gboolean expected = *guess == m->new[m->at];
    *guess = m->new[m->at];
    return expected ? COST_EXPECTED_LITERAL : COST_LITERAL;
}

/* So will changes that repeat, as they do where many references have moved by one amount. */
static guint32 change_cost(Matcher *m, Track *track, guint8 change)
{
    track->changes = (guint16)(track->changes << 8 | change);
    guint32 *known = &m->known[track->changes];
    gboolean familiar = m->at < *known;
    if (m->at - track->step.start >= KNOWN_AFTER && track->step.diagonal == m->recent[0])
        *known = m->at + KNOWN_SPAN;
    if (familiar)
        return track->changed ? COST_KNOWN_NEXT : COST_KNOWN_CHANGE;
    return track->changed ? COST_NEXT_CHANGE : COST_CHANGE;
}

static void remember(Matcher *m, gint32 diagonal)
{
    gint32 moved = diagonal;
    for (guint i = 0; i < RECENT_COUNT; i++) {
        gint32 next = m->recent[i];
        m->recent[i] = moved;
        if (next == diagonal)
            break;
        moved = next;
    }
}

static void settle_home(Step *step, guint32 at)
{
    if (at - step->start >= HOME_SIZE)
        step->home = step->diagonal;
}

/* Takes every description one byte further. */
static void advance(Matcher *m)
{
    const Step *last = &m->steps[m->at];
    if (last->cost + COST_LITERAL_RUN < m->literal.cost)
        m->literal = (Step){last->cost + COST_LITERAL_RUN, m->at, LITERAL, last->home};
    m->literal.cost += literal_cost(m);

    Step best = m->literal;
    guint kept = 0;
    for (guint i = 0; i < m->track_count; i++) {
        Track track = m->tracks[i];
        if (m->at >= track.end ||
            track.step.cost > entry_cost(last, track.step.diagonal) + COST_SLACK)
            continue;
        guint8 change = (guint8)(m->new[m->at] - *old_at(m, track.step.diagonal, m->at));
        if (change)
            track.step.cost += change_cost(m, &track, change);
        track.changed = change != 0;
        settle_home(&track.step, m->at + 1);
        if (track.step.cost <= best.cost)
            best = track.step;
        m->tracks[kept++] = track;
    }
    m->track_count = kept;
    m->steps[++m->at] = best;
    if (best.diagonal != LITERAL && best.diagonal != m->recent[0])
        remember(m, best.diagonal);
}

/* Crosses bytes that the best description has right. Only tracks that do as well stay. */
static void leap(Matcher *m, guint32 size)
{
    guint32 end = m->at + size;
    guint kept = 0;
    for (guint i = 0; i < m->track_count; i++) {
        Track track = m->tracks[i];
        if (run_ahead(m, track.step.diagonal, size) < size)
            continue;
        track.changed = FALSE;
        settle_home(&track.step, end);
        m->tracks[kept++] = track;
    }
    m->track_count = kept;

    Step best = m->steps[m->at];
    if (size > MOST_LOOK_BACK)
        m->floor = end - MOST_LOOK_BACK;
    for (guint32 at = MAX(m->at, m->floor); at <= end; at++) {
        settle_home(&best, at);
        m->steps[at] = best;
    }
    m->literal.cost = G_MAXUINT32;
    m->at = m->last_lead = end;
}

static guint32 count_changes(const guint8 *a, const guint8 *b, guint32 size)
{
    guint32 changes = 0;
    for (gsize at = 0; (at += common_prefix(a + at, b + at, size - at)) < size; at++)
        changes++;
    return changes;
}

static GArray *walk_back(const Matcher *m)
{
    guint count = 0;
    for (guint32 at = m->size; at; at = m->steps[at].start)
        count += m->steps[at].diagonal != LITERAL;
    GArray *matches = g_array_set_size(matches_new(), count);
    for (guint32 at = m->size; at; at = m->steps[at].start) {
        const Step *step = &m->steps[at];
        if (step->diagonal == LITERAL)
            continue;
        const guint8 *old = old_at(m, step->diagonal, step->start);
        guint32 size = at - step->start;
        g_array_index(matches, Match, --count) =
            (Match){(guint64)(old - m->old->data), step->start, size,
                    count_changes(old, m->new + step->start, size)};
    }
    return matches;
}

GArray *matcher_run(Matcher *m, const ViewBytes *old, const guint8 *slice, guint32 size)
{
    g_assert(size <= MATCHER_MOST_SLICE);
    memset(m, 0, offsetof(Matcher, steps));
    m->old = old;
    m->new = slice;
    m->size = size;
    m->steps[0] = m->literal = (Step){.diagonal = LITERAL};

    while (m->at < size) {
        gint32 diagonal = m->steps[m->at].diagonal;
        guint32 run = diagonal == LITERAL ? 0 : run_ahead(m, diagonal, size);
        if (run >= LEAP_SIZE) {
            leap(m, run - (SEARCH_RUN - 1));
            continue;
        }
        if (run < SEARCH_RUN)
            search(m, run);
        advance(m);
    }
    return walk_back(m);
}
