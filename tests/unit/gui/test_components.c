/* The choice of components, beside downloads and pauses. */
#include "gui/model/model_clock.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_components.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_results.h"
#include "script.h"

static void answer(Model *model, ComponentSet chosen, const char *costs)
{
    ComponentForm form = model_component_form(model);
    form.chosen = chosen;
    gboolean fits = FALSE;
    model->status->free_space = 4000000000;
    g_autofree char *shown = model_component_costs(model, &form, &fits);
    g_assert_cmpstr(shown, ==, costs);
    g_assert_cmpint(fits, ==, !strstr(costs, "4.4 GB needed"));
    model_choose_components(model, &form);
    g_ptr_array_unref(form.offered);
}

static void assert_saves(Model *model, const char *added, const char *removed)
{
    Job *job = script_job(model, JOB_CHOOSE_COMPONENTS);
    g_assert_cmpstr(job->names[0], ==, added);
    g_assert_cmpstr(job->other_names[0], ==, removed);
    model_finish(model, job);
}

static void test_a_press_during_the_check_asks_too(void)
{
    g_autoptr(Model) model = script_started(NULL, NULL);
    model_press(model);
    Job *check = script_outcome(model, JOB_CHECK, "1");
    check->outcome->components = script_components(FALSE);
    model_finish(model, check);
    g_assert_cmpint(model->dialog, ==, DIALOG_COMPONENTS);
    g_assert_null(model->work);
    answer(model, 2, "2.3 GB to download  ·  4.4 GB needed  ·  4.0 GB free");
    assert_saves(model, "hd", NULL);
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
    g_assert_true(component_states_find(model_components(model), "hd")->chosen);
}

static void test_a_language_that_is_confirmed_is_saved(void)
{
    g_autoptr(Model) model = script_started(NULL, "1");
    model->outcome->components = script_components(FALSE);
    ((ComponentState *)model->outcome->components->pdata[0])->chosen = TRUE;
    model_press(model);
    ComponentForm form = model_component_form(model);
    model_choose_components(model, &form);
    g_ptr_array_unref(form.offered);
    assert_saves(model, "voice-ru", NULL);
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_a_removal_beside_the_game_is_no_update(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    model->status->components = script_components(TRUE);
    ((ComponentState *)model->status->components->pdata[1])->chosen = FALSE;
    model->game_running = model->update_waits = TRUE;
    assert_shows(model, detail, "Your choice of components takes effect when the game closes.");
}

static void test_a_language_is_offered_and_declining_disturbs_nothing(void)
{
    for (gboolean paused = FALSE; paused <= TRUE; paused++) {
        g_autoptr(Model) model = script_started("1", "2");
        model->outcome->components = script_components(TRUE);
        if (paused)
            model_press(model);
        model_offer_language(model, "en");
        g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
        model_show_dialog(model, paused ? DIALOG_SETTINGS : DIALOG_NONE);
        model_offer_language(model, "ru");
        g_assert_cmpint(model->dialog, ==, DIALOG_LANGUAGE_COMPONENTS);
        model_decline_components(model);
        g_assert_cmpint(model->dialog, ==, paused ? DIALOG_SETTINGS : DIALOG_NONE);
        script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
        assert_saves(model, NULL, "voice-ru");
        g_assert_cmpint(model_state(model), ==, paused ? STATE_PAUSED : STATE_WORKING);
    }
}

static void test_nothing_downloads_before_the_answer(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    model->status->components = script_components(TRUE);
    model_offer_language(model, "ru");
    g_assert_cmpint(model_next_wake(model), ==, 0);
    answer(model, 1, "300 MB to download  ·  400 MB needed  ·  4.0 GB free");
    assert_saves(model, "voice-ru", NULL);
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_an_unchanged_choice_does_nothing(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    model->status->components = script_components(TRUE);
    model_show_dialog(model, DIALOG_SETTINGS);
    answer(model, 2, "4.0 GB free");
    g_assert_null(model->work);
    model_show_dialog(model, DIALOG_SETTINGS);
    answer(model, 0, "1.2 GB to remove  ·  4.0 GB free");
    assert_saves(model, NULL, "hd");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/components/early-press", test_a_press_during_the_check_asks_too);
    g_test_add_func("/components/decline",
                    test_a_language_is_offered_and_declining_disturbs_nothing);
    g_test_add_func("/components/confirm", test_a_language_that_is_confirmed_is_saved);
    g_test_add_func("/components/running", test_a_removal_beside_the_game_is_no_update);
    g_test_add_func("/components/accept", test_nothing_downloads_before_the_answer);
    g_test_add_func("/components/unchanged", test_an_unchanged_choice_does_nothing);
    return g_test_run();
}
