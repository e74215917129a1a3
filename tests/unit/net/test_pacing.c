#include "net/retry.h"
#include "net/throttle.h"
#include "net/transfer.h"

static guint count_notices(Progress *progress)
{
    guint count = 0;
    for (Notice *notice; (notice = progress_pop_notice(progress)); count++)
        notice_free(notice);
    return count;
}

static void test_the_default_waits_have_jitter(void)
{
    const double seconds[] = {0, 2, 10, 30, 30};
    g_setenv("OUTRIDER_RETRY_DELAYS", "1,soon", TRUE);
    Retry retry;
    retry_init(&retry);
    g_assert_cmpuint(retry.count, ==, 4);

    gint64 least = G_MAXINT64;
    gint64 most = 0;
    for (int run = 0; run < 50; run++) {
        gint64 wait = 0;
        for (guint round = 0; round < G_N_ELEMENTS(seconds);) {
            double planned = seconds[round] * G_USEC_PER_SEC;
            gint64 before = g_get_monotonic_time();
            gint64 until = retry_plan(&retry, &round, 0, "Down.", NULL);
            wait = until - before;
            g_assert_cmpfloat((double)wait, >=, planned * 0.84);
            g_assert_cmpfloat((double)(until - g_get_monotonic_time()), <=, planned * 1.16);
        }
        least = MIN(least, wait);
        most = MAX(most, wait);
        retry_reset(&retry, NULL);
    }
    g_assert_cmpint(most - least, >, G_USEC_PER_SEC);
    retry_clear(&retry);
}

static void test_threads_that_fail_together_wait_together(void)
{
    g_setenv("OUTRIDER_RETRY_DELAYS", "100, 200.5", TRUE);
    g_autoptr(Progress) progress = progress_new();
    Retry retry;
    retry_init(&retry);
    guint one = 0;
    guint other = 0;
    for (guint round = 1; round <= 2; round++) {
        gint64 until = retry_plan(&retry, &one, 0, "Down.", progress);
        g_assert_cmpint(retry_plan(&retry, &other, 0, "Down.", progress), ==, until);
        g_assert_cmpuint(other, ==, round);
        g_assert_cmpuint(count_notices(progress), ==, 1);
        g_assert_cmpint(progress_read(progress).retry_in, >, 0);
    }
    retry_reset(&retry, progress);
    g_assert_cmpint(progress_read(progress).retry_in, ==, -1);
    retry_clear(&retry);
}

static void test_the_limit_holds_and_can_be_lifted(void)
{
    Throttle throttle;
    throttle_init(&throttle);
    gint64 start = g_get_monotonic_time();
    throttle_set(&throttle, 1000000);
    for (int i = 0; i <= 20; i++)
        g_assert_true(throttle_pass(&throttle, 10000, NULL, NULL));
    g_assert_cmpint(g_get_monotonic_time() - start, >=, 199000);

    g_assert_true(throttle_pass(&throttle, G_MAXINT32, NULL, NULL));
    g_autoptr(Progress) progress = progress_new();
    g_autoptr(GError) error = NULL;
    progress_cancel(progress);
    g_assert_false(throttle_pass(&throttle, 1, progress, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_CANCELLED);

    throttle_set(&throttle, 0);
    g_assert_true(throttle_pass(&throttle, 1, NULL, NULL));
    throttle_clear(&throttle);
}

static void test_a_fast_start_does_not_hide_a_trickle(void)
{
    Pace pace = {.quota = 1000, .span = G_USEC_PER_SEC};
    g_assert_cmpfloat(pace_shortfall(&pace, &(Transfer){.moved = 50000, .waited = 1}), <, 0);
    g_assert_cmpfloat(pace_shortfall(&pace, &(Transfer){.moved = 50010, .waited = 900000}), <, 0);
    g_assert_cmpfloat(pace_shortfall(&pace, &(Transfer){.moved = 50020, .waited = 2000001}), ==,
                      10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/retry/the-default-waits-have-jitter", test_the_default_waits_have_jitter);
    g_test_add_func("/retry/threads-that-fail-together-wait-together",
                    test_threads_that_fail_together_wait_together);
    g_test_add_func("/throttle/the-limit-holds-and-can-be-lifted",
                    test_the_limit_holds_and_can_be_lifted);
    g_test_add_func("/pace/a-fast-start-does-not-hide-a-trickle",
                    test_a_fast_start_does_not_hide_a_trickle);
    return g_test_run();
}
