/* Signing in, starting the game, and what follows when it ends. */
#include "gui/model/model_clock.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_private.h"
#include "gui/model/model_results.h"
#include "script.h"

static Model *ready(gboolean needs_account)
{
    Model *model = model_new("stable", SCRIPT_NOW);
    script_start(model, "1", "1");
    model->status->needs_account = needs_account;
    return model;
}

static void launch(Model *model)
{
    model_play(model, TRUE);
    script_succeed(model, JOB_LAUNCH);
    g_assert_cmpint(model_state(model), ==, STATE_RUNNING);
}

static void end_game(Model *model, int code, gint64 seconds)
{
    model->now += seconds;
    script_job(model, JOB_WAIT_FOR_GAME)->exit_code = code;
    script_succeed(model, JOB_WAIT_FOR_GAME);
}

static void test_play_asks_to_sign_in_and_then_starts(void)
{
    g_autoptr(Model) model = ready(TRUE);
    model_press(model);
    g_assert_cmpint(model->dialog, ==, DIALOG_SIGN_IN);

    model_submit(model, job_new(JOB_SIGN_IN, "ann"));
    model_submit(model, job_new(JOB_SIGN_IN, "ann"));
    script_fail(model, JOB_SIGN_IN, FAIL_SIGN_IN, "Banned until May.");
    g_assert_null(script_find(model, JOB_SIGN_IN));
    g_assert_cmpstr(model->form.error, ==, "Banned until May.");

    model_submit(model, job_new(JOB_SIGN_IN, "bob"));
    script_job(model, JOB_SIGN_IN)->needs_code = TRUE;
    script_fail(model, JOB_SIGN_IN, FAIL_SIGN_IN, "A code is needed.");
    g_assert_true(model->form.needs_code);
    g_assert_null(model->form.error);

    model_submit(model, job_new(JOB_SIGN_IN, "bob"));
    script_sign_in(model, "bob");
    g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
    g_assert_false(script_job(model, JOB_LAUNCH)->without_token);
}

static void test_closing_the_dialog_starts_nothing(void)
{
    g_autoptr(Model) model = ready(TRUE);
    model_press(model);
    model_submit(model, job_new(JOB_SIGN_IN, "ann"));
    model_show_dialog(model, DIALOG_NONE);
    script_sign_in(model, "ann");
    g_assert_cmpstr(model_user(model), ==, "ann");
    g_assert_null(script_find(model, JOB_LAUNCH));
}

static void test_downloading_never_waits_for_sign_in(void)
{
    g_autoptr(Model) model = model_new("stable", SCRIPT_NOW);
    script_job(model, JOB_STATUS)->status->needs_account = TRUE;
    script_start(model, "1", "2");
    model_show_dialog(model, DIALOG_SIGN_IN);
    model_submit(model, job_new(JOB_SIGN_IN, "ann"));
    g_assert_nonnull(script_find(model, JOB_SIGN_IN));
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_play_pressed_during_the_check_follows_the_update(void)
{
    g_autoptr(Model) model = model_new("stable", SCRIPT_NOW);
    model_press(model);
    script_start(model, "1", "2");
    g_assert_true(model->play_when_ready);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_nonnull(script_find(model, JOB_LAUNCH));
    g_assert_false(model->play_when_ready);
}

static void test_a_launch_that_fails(void)
{
    static const struct {
        FailCode code;
        Dialog dialog;
        State state;
    } cases[] = {
        {FAIL_SIGN_IN, DIALOG_SIGN_IN, STATE_READY},
        {FAIL_NETWORK, DIALOG_NO_ACCOUNT_SERVER, STATE_READY},
        {FAIL_OTHER, DIALOG_NONE, STATE_FAILED},
        {FAIL_DAMAGED, DIALOG_NONE, STATE_FAILED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Model) model = ready(FALSE);
        model_press(model);
        script_fail(model, JOB_LAUNCH, cases[i].code, "No.");
        g_assert_cmpint(model->dialog, ==, cases[i].dialog);
        g_assert_cmpint(model_state(model), ==, cases[i].state);
        model_press(model);
        g_assert_cmpint(model->work->kind, ==,
                        cases[i].code == FAIL_DAMAGED ? JOB_REPAIR : JOB_LAUNCH);
    }
}

static void test_only_an_early_error_is_a_crash(void)
{
    static const struct {
        int code, seconds;
        Dialog dialog;
    } cases[] = {{3, 2, DIALOG_CRASH}, {0, 2, DIALOG_NONE}, {3, 600, DIALOG_NONE}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Model) model = ready(FALSE);
        launch(model);
        end_game(model, cases[i].code, cases[i].seconds);
        g_assert_cmpint(model->dialog, ==, cases[i].dialog);
        g_assert_cmpint(model_state(model), ==, STATE_READY);
    }
}

static void test_two_copies(void)
{
    g_autoptr(Model) model = ready(FALSE);
    launch(model);
    model_press(model);
    g_assert_null(model->work);
    launch(model);
    end_game(model, 0, 60);
    g_assert_cmpint(model_state(model), ==, STATE_RUNNING);
    end_game(model, 0, 60);
    g_assert_cmpint(model_state(model), ==, STATE_READY);
}

static void test_an_update_waits_for_a_game_started_elsewhere(void)
{
    g_autoptr(Model) model = model_new("stable", SCRIPT_NOW);
    script_job(model, JOB_STATUS)->game_running = TRUE;
    script_start(model, "1", "2");
    script_fail(model, JOB_UPDATE, FAIL_BUSY, "The game is running.");
    g_assert_cmpint(model_state(model), ==, STATE_RUNNING);

    for (int still = 1; still >= 0; still--) {
        g_assert_null(model->work);
        model->now = model_next_wake(model);
        model_wake(model);
        script_job(model, JOB_STATUS)->game_running = still;
        script_succeed(model, JOB_STATUS);
    }
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_a_chosen_version_waits_for_the_game(void)
{
    g_autoptr(Model) model = ready(FALSE);
    launch(model);
    model_choose_version(model, "0.9");
    script_job(model, JOB_UPDATE)->game_running = TRUE;
    script_fail(model, JOB_UPDATE, FAIL_BUSY, "The game is running.");
    end_game(model, 0, 60);
    script_succeed(model, JOB_SAVE_PAUSE);
    g_assert_cmpstr(script_job(model, JOB_UPDATE)->subject, ==, "0.9");
}

static void hold(Model *model, PlayHold why)
{
    g_assert_cmpint(script_job(model, JOB_LAUNCH)->mode, ==, PLAY_AFTER_CHECK);
    script_job(model, JOB_LAUNCH)->hold = why;
    script_fail(model, JOB_LAUNCH, FAIL_BUSY, "Held.");
}

static void test_play_finds_an_update_and_starts_after_it(void)
{
    g_autoptr(Model) model = ready(FALSE);
    model_press(model);
    hold(model, PLAY_HOLD_UPDATE);
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    g_assert_true(model->play_when_ready);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));

    /* The next check finds a file missing; once that is mended, nothing may hold the start. */
    hold(model, PLAY_HOLD_UPDATE);
    Job *check = script_outcome(model, JOB_CHECK, "2");
    check->outcome->needed = TRUE;
    model_finish(model, check);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_cmpint(script_job(model, JOB_LAUNCH)->mode, ==, PLAY_JUST_CHECKED);
    assert_shows(model, message, NULL);
}

static void test_play_finds_maintenance(void)
{
    g_autoptr(Model) model = ready(FALSE);
    model_press(model);
    script_job(model, JOB_LAUNCH)->status->maintenance_end = SCRIPT_NOW + 600;
    hold(model, PLAY_HOLD_MAINTENANCE);
    assert_shows(model, button, "Check again");
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    g_assert_null(model->work);
    model_play(model, TRUE);
    g_assert_cmpint(script_job(model, JOB_LAUNCH)->mode, ==, PLAY_AS_INSTALLED);
}

static void test_offline_there_is_no_play_that_the_engine_would_refuse(void)
{
    g_autoptr(Model) model = script_started("1", NULL);
    Job *check = script_job(model, JOB_CHECK);
    check->judged = TRUE;
    check->refusal = g_error_new(FAIL_DOMAIN, FAIL_DAMAGED, "A file is missing.");
    model_press(model);
    script_fail(model, JOB_CHECK, FAIL_NETWORK, "No network.");
    assert_shows(model, button, "Repair");
    assert_shows(model, detail, "A file is missing.");
    g_assert_cmpuint(script_offers(model), ==, OFFER_COPY_DETAILS);

    model->now = model_next_wake(model);
    model_wake(model);
    script_job(model, JOB_CHECK)->judged = TRUE;
    script_fail(model, JOB_CHECK, FAIL_NETWORK, "No network.");
    assert_shows(model, button, "Play");
}

static void quit_for_a_restart(Model *model)
{
    script_job(model, JOB_WAIT_FOR_GAME)->restart = TRUE;
    end_game(model, 0, 100);
}

static void find_the_game_gone(Model *model)
{
    g_assert_null(script_find(model, JOB_LAUNCH));
    model->now = model_next_wake(model);
    model_wake(model);
    script_job(model, JOB_STATUS)->game_running = FALSE;
    script_succeed(model, JOB_STATUS);
}

static void test_a_restart_outlasts_a_check_that_saw_the_game(void)
{
    g_autoptr(Model) model = ready(FALSE);
    launch(model);
    model_check(model, FALSE);
    quit_for_a_restart(model);
    script_outcome(model, JOB_CHECK, "1")->game_running = TRUE;
    script_succeed(model, JOB_CHECK);
    find_the_game_gone(model);
    script_succeed(model, JOB_LAUNCH);

    end_game(model, 0, 1);
    g_assert_null(script_find(model, JOB_LAUNCH));
}

static void test_a_restart_outlasts_an_update_that_the_game_held_up(void)
{
    g_autoptr(Model) model = ready(FALSE);
    launch(model);
    model_run(model, job_new(JOB_UPDATE, NULL));
    quit_for_a_restart(model);
    script_job(model, JOB_UPDATE)->game_running = TRUE;
    script_fail(model, JOB_UPDATE, FAIL_BUSY, "The game is running.");
    find_the_game_gone(model);
    g_assert_cmpint(model_current(model)->kind, ==, JOB_LAUNCH);
    g_assert_cmpint(model_current(model)->mode, ==, PLAY_AFTER_CHECK);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/play/sign-in", test_play_asks_to_sign_in_and_then_starts);
    g_test_add_func("/play/closed-dialog", test_closing_the_dialog_starts_nothing);
    g_test_add_func("/play/download", test_downloading_never_waits_for_sign_in);
    g_test_add_func("/play/early-press", test_play_pressed_during_the_check_follows_the_update);
    g_test_add_func("/play/failed-launch", test_a_launch_that_fails);
    g_test_add_func("/play/crash", test_only_an_early_error_is_a_crash);
    g_test_add_func("/play/restart/check", test_a_restart_outlasts_a_check_that_saw_the_game);
    g_test_add_func("/play/restart/update",
                    test_a_restart_outlasts_an_update_that_the_game_held_up);
    g_test_add_func("/play/two-copies", test_two_copies);
    g_test_add_func("/play/started-elsewhere", test_an_update_waits_for_a_game_started_elsewhere);
    g_test_add_func("/play/chosen-version", test_a_chosen_version_waits_for_the_game);
    g_test_add_func("/play/finds-update", test_play_finds_an_update_and_starts_after_it);
    g_test_add_func("/play/finds-maintenance", test_play_finds_maintenance);
    g_test_add_func("/play/refused-offline",
                    test_offline_there_is_no_play_that_the_engine_would_refuse);
    return g_test_run();
}
