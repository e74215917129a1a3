/* Check for updates, Stop, the testers' controls, and the words of buttons and errors. */
#include "gui/model/model_channels.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_results.h"
#include "gui/model/model_stop_game.h"
#include "gui/model/plain_words.h"
#include "script.h"

#include <string.h>

static const char *last_message(const Model *model)
{
    return model->messages.head ? ((const Message *)model->messages.head->data)->text : NULL;
}

static void test_checking_answers_and_keeps_a_pause(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    model_check_now(model);
    const Job *check = model->work;
    model_check_now(model);
    g_assert_true(model_current(model) == check);
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    g_assert_cmpstr(last_message(model), ==, "You have the latest version.");

    model_check_now(model);
    script_fail(model, JOB_CHECK, FAIL_NETWORK, "The server cdn.example.com:8443 does not answer.");
    g_assert_cmpstr(last_message(model), ==,
                    "Could not check for updates. The server does not answer.");

    g_autoptr(Model) paused = script_started("1", "2");
    model_check_now(paused);
    g_assert_cmpint(model_state(paused), ==, STATE_WORKING);
    model_press(paused);
    script_fail(paused, JOB_UPDATE, FAIL_CANCELLED, "");
    script_succeed(paused, JOB_SAVE_PAUSE);
    model_check_now(paused);
    model_finish(paused, script_outcome(paused, JOB_CHECK, "2"));
    g_assert_cmpint(model_state(paused), ==, STATE_PAUSED);
    g_assert_null(last_message(paused));
}

static Model *playing(void)
{
    Model *model = script_started("1", "1");
    model_press(model);
    script_succeed(model, JOB_LAUNCH);
    return model;
}

static void test_a_stopped_game_has_not_crashed(void)
{
    g_autoptr(Model) model = playing();
    g_assert_cmpuint(script_offers(model), ==, OFFER_STOP);
    model_stop_game(model);
    assert_shows(model, title, "Stopping the game…");
    g_assert_cmpuint(script_offers(model), ==, 0);
    Job *wait = script_job(model, JOB_WAIT_FOR_GAME);
    wait->exit_code = 137;
    wait->stopped = TRUE;
    model_finish(model, wait);
    script_succeed(model, JOB_STOP_GAME);
    g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
    g_assert_cmpint(model_state(model), ==, STATE_READY);
}

static void test_the_question_goes_with_the_game(void)
{
    g_autoptr(Model) model = playing();
    model_show_dialog(model, DIALOG_STOP_GAME);
    script_succeed(model, JOB_WAIT_FOR_GAME);
    g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
}

static void assert_choices(const Model *model, const char *expected)
{
    g_auto(GStrv) choices = model_channel_choices(model);
    g_autofree char *names = g_strjoinv(" ", choices);
    g_assert_cmpstr(names, ==, expected);
}

static void test_testers(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    script_set(&model->status->pin, "1");
    g_assert_false(model_is_tester(model));
    model_show_channels(model);
    assert_choices(model, "stable");
    script_job(model, JOB_LIST_CHANNELS)->names = g_strsplit("nightly", " ", -1);
    script_succeed(model, JOB_LIST_CHANNELS);
    assert_choices(model, "stable nightly");

    script_set(&model->status->channel, "beta");
    assert_choices(model, "beta nightly");
    g_assert_true(model_is_tester(model));
    model_set_tester(model, "false");
    g_assert_false(model_is_tester(model));
}

static void test_buttons_say_what_they_do(void)
{
    for (int changed = 0; changed < 2; changed++) {
        g_autoptr(Model) model = script_started("1", "1");
        script_change_files(model->status, changed ? "save.dat" : "");
        model_press(model);
        script_fail(model, JOB_LAUNCH, FAIL_DAMAGED, "Gone.");
        assert_shows(model, button, "Repair");
    }
    g_autoptr(Model) model = script_started("1", "1");
    model_press(model);
    script_fail(model, JOB_LAUNCH, FAIL_TOO_OLD, "Too old.");
    assert_shows(model, button, "Update now");
}

static void test_addresses_are_left_out(void)
{
    static const char *const cases[][2] = {
        {"Cannot connect to the server 127.0.0.1:8080. Retry.",
         "Cannot connect to the server. Retry."},
        {"The proxy gate:3128 cannot connect to the server cdn.example.com.",
         "The proxy cannot connect to the server."},
        {"The account server [::1]:5000 does not answer.", "The account server does not answer."},
        {"Сервер учётных записей localhost не отвечает.", "Сервер учётных записей не отвечает."},
        {"Соединение с сервером игра.рф:81 оборвалось.", "Соединение с сервером оборвалось."},
        {"The server has no channel “1.2”. Write to help.example.com."},
        {"Version 1.0.0.1 is no longer on the server. Update the game."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = plain_words(cases[i][0]);
        g_assert_cmpstr(plain, ==, cases[i][cases[i][1] != NULL]);
    }

    g_autoptr(Model) model = script_started(NULL, NULL);
    script_fail(model, JOB_CHECK, FAIL_NETWORK, cases[0][0]);
    assert_shows(model, detail, cases[0][1]);
    g_autofree char *details = view_state_details(model);
    g_assert_nonnull(strstr(details, cases[0][0]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/everyday/checking", test_checking_answers_and_keeps_a_pause);
    g_test_add_func("/everyday/stop", test_a_stopped_game_has_not_crashed);
    g_test_add_func("/everyday/stop-question", test_the_question_goes_with_the_game);
    g_test_add_func("/everyday/testers", test_testers);
    g_test_add_func("/everyday/buttons", test_buttons_say_what_they_do);
    g_test_add_func("/everyday/addresses", test_addresses_are_left_out);
    return g_test_run();
}
