#include "net/collector.h"

#include "sample_object.h"

/* Runs of any length that start anywhere up to the wanted byte, some of them damaged. */
static void test_any_arrival_delivers_each_piece_once(void)
{
    for (guint32 seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree Sample *sample = sample_new(random);
        g_autoptr(Progress) progress = progress_new();
        PieceFetch fetch = sample_fetch(sample, "object");
        g_auto(Collector) collector = collector_begin(&fetch, progress);
        while (!collector_is_complete(&collector)) {
            guint64 wanted = collector_wanted(&collector);
            guint64 back = g_rand_int(random) % 300;
            guint64 offset = wanted - MIN(wanted, back);
            gsize size = 1 + g_rand_int(random) % 3000;
            size = MIN(size, SAMPLE_SIZE - offset);
            g_autofree guint8 *run = g_memdup2(sample->bytes + offset, size);
            if (g_rand_int(random) % 4 == 0)
                run[g_rand_int(random) % size] ^= 1;
            const char *source = g_rand_boolean(random) ? "a" : "b";
            g_autoptr(Fault) fault = collector_add(&collector, source, offset, run, size);
            g_assert_true(!fault || fault->kind != FAULT_FATAL);
        }
        g_assert_cmpuint(sample->delivered, ==, SAMPLE_PIECES);
        g_assert_cmpuint(progress_read(progress).done, ==, sample->piece_bytes);
    }
}

static FaultKind add_damaged_piece(Collector *collector, const Sample *sample, const char *first,
                                   const char *second)
{
    const Piece *piece = &sample->pieces[0];
    guint8 wrong = (guint8)~sample->bytes[piece->offset];
    g_assert_null(collector_add(collector, first, piece->offset, &wrong, 1));
    g_autoptr(Fault) fault = collector_add(collector, second, 0, sample->bytes, SAMPLE_SIZE);
    g_assert_cmpuint(collector_wanted(collector), ==, piece->offset);
    return fault->kind;
}

static void test_a_mirror_is_not_blamed_at_once_for_another(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Sample *sample = sample_new(random);
    PieceFetch fetch = sample_fetch(sample, "object");
    g_auto(Collector) collector = collector_begin(&fetch, NULL);
    const char *a = "a";
    const char *b = "b";
    g_assert_cmpint(add_damaged_piece(&collector, sample, a, a), ==, FAULT_WRONG);
    g_assert_cmpint(add_damaged_piece(&collector, sample, a, b), ==, FAULT_DOUBT);
    g_assert_cmpint(add_damaged_piece(&collector, sample, a, b), ==, FAULT_WRONG);
    g_assert_cmpuint(sample->delivered, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/collector/any-arrival-delivers-each-piece-once",
                    test_any_arrival_delivers_each_piece_once);
    g_test_add_func("/collector/a-mirror-is-not-blamed-at-once-for-another",
                    test_a_mirror_is_not_blamed_at_once_for_another);
    return g_test_run();
}
