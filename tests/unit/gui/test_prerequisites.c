/* What the window does between Play and the start, when the game needs other programs. */
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_play_request.h"
#include "gui/model/model_prerequisites.h"
#include "launch_scenes.h"
#include "script.h"

static Model *reach(void (*scene)(Model *model))
{
    Model *model = model_new("stable", SCRIPT_NOW);
    scene(model);
    return model;
}

static void assert_starts_waiving_both(Model *model)
{
    g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
    g_assert_true(
        g_strv_contains((const char *const *)script_job(model, JOB_LAUNCH)->names, "runtime"));
    g_assert_true(
        g_strv_contains((const char *const *)script_job(model, JOB_LAUNCH)->names, "codecs"));
}

static void test_nothing_runs_without_consent(void)
{
    g_autoptr(Model) model = reach(scene_prerequisites);
    g_assert_cmpint(model->dialog, ==, DIALOG_PREREQUISITES);
    model_leave_dialog(model);
    g_assert_null(script_find(model, JOB_PREREQUISITE));
    model_press(model);
    g_assert_cmpstrv(script_job(model, JOB_LAUNCH)->names, (const char *[]){NULL});
}

static void test_each_runs_in_turn_and_then_the_game(void)
{
    g_autoptr(Model) model = reach(scene_prerequisite_running);
    model_install_prerequisites(model);
    model_request_play(model);
    model_leave_dialog(model);
    g_assert_cmpstr(script_job(model, JOB_PREREQUISITE)->subject, ==, "runtime");
    script_succeed(model, JOB_PREREQUISITE);
    g_assert_cmpstr(script_job(model, JOB_PREREQUISITE)->subject, ==, "codecs");
    script_succeed(model, JOB_PREREQUISITE);
    assert_starts_waiving_both(model);
    g_assert_cmpint(model->play_requested_at, ==, 0);
}

static void test_only_a_failure_is_tried_again(void)
{
    g_autoptr(Model) model = reach(scene_prerequisite_failed);
    g_assert_null(script_find(model, JOB_LAUNCH));
    model_install_prerequisites(model);
    g_assert_cmpstr(script_job(model, JOB_PREREQUISITE)->subject, ==, "runtime");
    model_leave_dialog(model);
    script_fail(model, JOB_PREREQUISITE, FAIL_OTHER, "Failed.");
    g_assert_null(script_find(model, JOB_PREREQUISITE));
    g_assert_cmpint(model->dialog, ==, DIALOG_PREREQUISITES);

    model_waive_prerequisites(model, FALSE);
    assert_starts_waiving_both(model);
    g_assert_null(script_find(model, JOB_SKIP_PREREQUISITE));
    script_fail(model, JOB_LAUNCH, FAIL_OTHER, "Failed.");
    model_press(model);
    assert_starts_waiving_both(model);
}

static void test_a_restart_holds_the_start(void)
{
    g_autoptr(Model) model = reach(scene_prerequisite_restart);
    g_assert_cmpint(model->dialog, ==, DIALOG_PREREQUISITES);
    g_assert_false(model_can_install_prerequisites(model));
    g_assert_null(script_find(model, JOB_LAUNCH));
}

static void test_stopping_runs_no_more(void)
{
    for (int ended = 0; ended < 2; ended++) {
        g_autoptr(Model) model = reach(scene_prerequisite_running);
        model_stop_prerequisites(model);
        g_assert_null(model_running_prerequisite(model));
        if (ended)
            script_succeed(model, JOB_PREREQUISITE);
        else
            script_fail(model, JOB_PREREQUISITE, FAIL_CANCELLED, "Cancelled.");
        g_assert_null(script_find(model, JOB_PREREQUISITE));
        g_assert_null(script_find(model, JOB_LAUNCH));
        model_install_prerequisites(model);
        g_assert_cmpstr(script_job(model, JOB_PREREQUISITE)->subject, ==,
                        ended ? "codecs" : "runtime");
    }
}

static void test_a_crash_offers_them_again(void)
{
    g_autoptr(Model) model = reach(scene_crashed_with_options);
    Prerequisite **all = (Prerequisite **)model->status->prerequisites->pdata;
    all[0]->state = PREREQUISITE_INSTALLED;
    all[1]->state = PREREQUISITE_SKIPPED;
    model_offer_prerequisites_again(model);
    g_assert_cmpuint(model->offered->len, ==, 1);
    all[1]->state = PREREQUISITE_INSTALLED;
    model_offer_prerequisites_again(model);
    g_assert_cmpuint(model->offered->len, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prerequisites/consent", test_nothing_runs_without_consent);
    g_test_add_func("/prerequisites/in-turn", test_each_runs_in_turn_and_then_the_game);
    g_test_add_func("/prerequisites/failure", test_only_a_failure_is_tried_again);
    g_test_add_func("/prerequisites/restart", test_a_restart_holds_the_start);
    g_test_add_func("/prerequisites/stop", test_stopping_runs_no_more);
    g_test_add_func("/prerequisites/crash", test_a_crash_offers_them_again);
    return g_test_run();
}
