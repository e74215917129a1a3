/* What the taskbar, notifications and sleep make of a download. */
#include "gui/model/model_clock.h"
#include "gui/model/model_results.h"
#include "gui/model/out_of_sight.h"
#include "script.h"

static void follow(OutOfSight *sight, const Model *model, gboolean seen)
{
    g_autoptr(ViewState) view_state = view_state_new(model);
    out_of_sight_follow(sight, model, view_state, seen);
}

static void test_a_failure_is_told_once_and_shown_until_seen(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    OutOfSight sight = {0};
    follow(&sight, model, FALSE);
    g_assert_true(sight.awake && sight.state == ACTIVITY_RUNNING);
    script_fail(model, JOB_UPDATE, FAIL_DISK_FULL, "Full.");
    follow(&sight, model, FALSE);
    g_assert_true(!sight.awake && sight.state == ACTIVITY_FAILED && sight.ending == ENDING_FAILED);
    follow(&sight, model, FALSE);
    g_assert_true(sight.state == ACTIVITY_FAILED && sight.ending == ENDING_NONE);
    follow(&sight, model, TRUE);
    follow(&sight, model, FALSE);
    g_assert_cmpint(sight.state, ==, ACTIVITY_IDLE);
}

static void test_a_lost_network_allows_sleep_in_time(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    OutOfSight sight = {0};
    follow(&sight, model, FALSE);
    progress_set_retry(model->work->progress, g_get_monotonic_time() + G_USEC_PER_SEC);
    model_poll(model, 0);
    model->now += 60;
    follow(&sight, model, FALSE);
    g_assert_true(sight.awake && sight.state == ACTIVITY_PAUSED);
    model->now += 600;
    follow(&sight, model, FALSE);
    g_assert_false(sight.awake);
}

static void test_a_game_that_starts_needs_no_notification(void)
{
    for (int plays = FALSE; plays <= TRUE; plays++) {
        g_autoptr(Model) model = script_started("1", "2");
        OutOfSight sight = {0};
        model->play_when_ready = plays;
        follow(&sight, model, FALSE);
        model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
        follow(&sight, model, FALSE);
        g_assert_cmpint(sight.ending, ==, plays ? ENDING_NONE : ENDING_READY);
        g_assert_false(sight.awake);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/out-of-sight/failure", test_a_failure_is_told_once_and_shown_until_seen);
    g_test_add_func("/out-of-sight/offline", test_a_lost_network_allows_sleep_in_time);
    g_test_add_func("/out-of-sight/play", test_a_game_that_starts_needs_no_notification);
    return g_test_run();
}
