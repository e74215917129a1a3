#include "fetch/request_shape.h"
#include "fetch/requests.h"

#include <string.h>

#define PACK_SIZE (32u << 20)

typedef struct {
    SourceLink link;
    GArray *pieces;
    guint64 wanted;

    GMutex mutex;
    guint8 *given;
    guint requests;
    guint64 bytes;
} Tally;

static const SourceLink NEARBY = {0};
static const SourceLink DISTANT = {0.2, 12.5e6, 16};

static SourceLink link_of(gpointer self)
{
    return ((Tally *)self)->link;
}

static gboolean count_request(gpointer user, guint first, guint count, GError **error)
{
    Tally *tally = user;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tally->mutex);
    const Piece *pieces = &g_array_index(tally->pieces, Piece, first), *last = &pieces[count - 1];
    for (guint i = 0; i < count; i++) {
        g_assert_true(digest_equal(&pieces[i].object, &pieces->object));
        g_assert_false(tally->given[first + i]);
        tally->given[first + i] = TRUE;
    }
    g_assert_cmpuint(last->offset - pieces->offset, <, REQUEST_MAX_SIZE);
    tally->requests++;
    tally->bytes += last->offset + last->size - pieces->offset;
    return TRUE;
}

/* Fetches that share of 10,000 small files in two packs. Each must come once, from its own pack. */
static Tally tally_of(SourceLink link, double share, guint32 seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    Tally tally = {link, pieces};
    Piece piece = {0};
    for (guint i = 0; i < 10000; i++, piece.offset += piece.size) {
        piece.size = (guint32)g_rand_int_range(rand, 200, 12000);
        if (piece.offset + piece.size > PACK_SIZE) {
            piece.object.bytes[0]++;
            piece.offset = 0;
        }
        if (g_rand_double(rand) < share) {
            g_array_append_val(pieces, piece);
            tally.wanted += piece.size;
        }
    }
    g_autofree guint8 *given = tally.given = g_malloc0(pieces->len + 1);
    g_mutex_init(&tally.mutex);
    const RepoSource source = {.self = &tally, .link = link_of};
    g_assert_true(requests_run(&source, (const Piece *)pieces->data, NULL, pieces->len,
                               count_request, &tally, NULL, NULL));
    g_mutex_clear(&tally.mutex);
    g_assert_cmpuint(strlen((char *)given), ==, pieces->len);
    return (Tally){.wanted = tally.wanted, .requests = tally.requests, .bytes = tally.bytes};
}

static void test_nearby_takes_few_large_requests(void)
{
    Tally all = tally_of(NEARBY, 1, 1);
    g_assert_cmpuint(all.requests, ==, 8);
    g_assert_cmpuint(all.bytes, ==, all.wanted);
    g_assert_cmpuint(tally_of(NEARBY, 0, 1).requests, ==, 0);
}

static void test_no_part_takes_longer_than_the_whole(void)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        guint64 whole = tally_of(DISTANT, 1, seed).bytes;
        Tally part = tally_of(DISTANT, seed * seed / 400.0, seed);
        g_assert_cmpuint(part.bytes, <=, whole);
        double waiting = part.requests * DISTANT.round_trip / DISTANT.requests;
        g_assert_cmpfloat(waiting, <, 0.6 * (double)whole / DISTANT.speed);
    }
}

static void test_a_few_pieces_cost_no_more_bytes(void)
{
    g_assert_cmpuint(tally_of(DISTANT, 0.003, 1).bytes, ==, tally_of(NEARBY, 0.003, 1).bytes);
}

static void test_a_slow_or_metered_link_costs_no_more_bytes(void)
{
    SourceLink slow = DISTANT, metered = DISTANT;
    slow.speed = 1.25e6;
    metered.thrifty = TRUE;
    guint64 least = tally_of(NEARBY, 0.1, 1).bytes;
    g_assert_cmpuint(tally_of(DISTANT, 0.1, 1).bytes, >, least);
    g_assert_cmpuint(tally_of(slow, 0.1, 1).bytes, <=, least);
    g_assert_cmpuint(tally_of(metered, 0.1, 1).bytes, <=, least);
    slow.speed = 0;
    g_assert_cmpuint(tally_of(slow, 0.1, 1).bytes, <=, least + 256000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/requests/nearby", test_nearby_takes_few_large_requests);
    g_test_add_func("/requests/any-part", test_no_part_takes_longer_than_the_whole);
    g_test_add_func("/requests/a-few", test_a_few_pieces_cost_no_more_bytes);
    g_test_add_func("/requests/slow-or-metered", test_a_slow_or_metered_link_costs_no_more_bytes);
    return g_test_run();
}
