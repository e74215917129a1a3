#include "base/parallel.h"

enum {
    JOBS = 1000,
    THREADS = 4
};

typedef struct {
    gint runs[JOBS];
    gint busy[THREADS];
    gsize failing;
} Tally;

static gboolean count_job(gpointer user, gsize index, guint worker, GError **error)
{
    Tally *tally = user;
    g_assert_cmpuint(worker, <, THREADS);
    g_assert_cmpint(g_atomic_int_add(&tally->busy[worker], 1), ==, 0);
    g_atomic_int_inc(&tally->runs[index]);
    g_atomic_int_add(&tally->busy[worker], -1);
    return index == tally->failing ? fail(error, FAIL_DAMAGED, "job failed") : TRUE;
}

static void test_each_job_runs_once(void)
{
    Tally tally = {.failing = JOBS};
    g_assert_true(parallel_run(JOBS, THREADS, count_job, &tally, NULL, NULL));
    for (gsize i = 0; i < JOBS; i++)
        g_assert_cmpint(tally.runs[i], ==, 1);
}

static void test_failure_stops_the_rest(void)
{
    Tally tally = {.failing = 10};
    g_autoptr(GError) error = NULL;
    g_assert_false(parallel_run(JOBS, 1, count_job, &tally, NULL, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_DAMAGED);
    g_assert_cmpint(tally.runs[10], ==, 1);
    g_assert_cmpint(tally.runs[11], ==, 0);
}

static void test_cancel_starts_nothing(void)
{
    Tally tally = {.failing = JOBS};
    g_autoptr(Progress) progress = progress_new();
    g_autoptr(GError) error = NULL;
    progress_cancel(progress);
    g_assert_false(parallel_run(JOBS, THREADS, count_job, &tally, progress, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_CANCELLED);
    g_assert_cmpint(tally.runs[0], ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parallel/each-job-runs-once", test_each_job_runs_once);
    g_test_add_func("/parallel/failure-stops-the-rest", test_failure_stops_the_rest);
    g_test_add_func("/parallel/cancel-starts-nothing", test_cancel_starts_nothing);
    return g_test_run();
}
