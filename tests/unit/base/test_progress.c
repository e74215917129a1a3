#include "base/progress.h"

static void test_a_phase_restarts_the_bar_but_not_the_totals(void)
{
    g_autoptr(Progress) progress = progress_new();
    progress_begin(progress, PHASE_DOWNLOAD, 100);
    progress_add(progress, 130);
    progress_count_download(progress, 40);
    g_assert_cmpuint(progress_read(progress).done, ==, 100);

    progress_begin(progress, PHASE_COMMIT, 0);
    ProgressSnapshot snapshot = progress_read(progress);
    g_assert_cmpint(snapshot.phase, ==, PHASE_COMMIT);
    g_assert_cmpuint(snapshot.done, ==, 0);
    g_assert_cmpuint(snapshot.downloaded, ==, 40);
    g_assert_cmpint(snapshot.seconds_left, ==, -1);
    g_assert_cmpint(snapshot.retry_in, ==, -1);
}

static void test_a_few_bytes_of_a_large_job_tell_no_time(void)
{
    g_autoptr(Progress) progress = progress_new();
    progress_begin(progress, PHASE_DIFF, 100000000);
    progress_add(progress, 100);
    while (!(progress_read(progress).speed > 0))
        g_usleep(10000);
    g_assert_cmpint(progress_read(progress).seconds_left, ==, -1);
    progress_add(progress, 1000000);
    g_assert_cmpint(progress_read(progress).seconds_left, >=, 0);
}

static void test_notices_come_in_order(void)
{
    g_autoptr(Progress) progress = progress_new();
    progress_notice(progress, "first", "%d", 1);
    progress_notice(progress, "second", "%d", 2);
    g_autoptr(Notice) first = progress_pop_notice(progress);
    g_autoptr(Notice) second = progress_pop_notice(progress);
    g_assert_cmpstr(first->code, ==, "first");
    g_assert_cmpstr(second->message, ==, "2");
    g_assert_null(progress_pop_notice(progress));
}

static void test_cancel_ends_a_sleep(void)
{
    g_autoptr(Progress) progress = progress_new();
    g_autoptr(GError) error = NULL;
    progress_cancel(progress);
    g_assert_false(progress_sleep(progress, G_MAXINT32, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/progress/phases", test_a_phase_restarts_the_bar_but_not_the_totals);
    g_test_add_func("/progress/notices", test_notices_come_in_order);
    g_test_add_func("/progress/cancel", test_cancel_ends_a_sleep);
    g_test_add_func("/progress/time-left", test_a_few_bytes_of_a_large_job_tell_no_time);
    return g_test_run();
}
