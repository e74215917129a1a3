/* A pause that outlasts closing, and a first install that is cancelled or sent elsewhere. */
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_play_request.h"
#include "gui/model/model_results.h"
#include "script.h"

#define FIGURES "9.4 MB of 25.2 MB  ·  Your progress is kept"

static Model *downloading(const char *installed)
{
    Model *model = script_started(installed, "2");
    if (!installed)
        model_press(model);
    script_progress(model, 9400000, 25200000, 10);
    return model;
}

static void end_download(Model *model)
{
    script_job(model, JOB_UPDATE)->status->partial = !model_is_installed(model);
    script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
}

/* Pauses and at once closes the window, which is freed. Gives the next, with its check running. */
static Model *reopened_after_pause(Model *closing)
{
    model_press(closing);
    model_stop(closing);
    end_download(closing);
    Model *model = model_new("stable", SCRIPT_NOW);
    script_job(model, JOB_STATUS)->pause =
        g_steal_pointer(&script_job(closing, JOB_SAVE_PAUSE)->pause);
    script_start(model, closing->status->version, NULL);
    model_free(closing);
    return model;
}

static void assert_downloads_nothing(Model *model)
{
    g_assert_cmpint(model_state(model), ==, STATE_PAUSED);
    g_assert_null(script_find(model, JOB_UPDATE));
    g_assert_null(script_find(model, JOB_PREDOWNLOAD));
    g_assert_null(script_find(model, JOB_SELF_UPDATE));
}

static void test_it_outlasts_closing(void)
{
    for (int run = 0; run < 4; run++) {
        g_autoptr(Model) model = reopened_after_pause(downloading(run & 1 ? "1" : NULL));
        assert_shows(model, detail, FIGURES);
        if (run & 2)
            script_fail(model, JOB_CHECK, FAIL_NETWORK, "No network.");
        else
            model_finish(model, script_outcome(model, JOB_CHECK, "2"));
        assert_downloads_nothing(model);
        assert_shows(model, detail, FIGURES);

        model_press(model);
        g_assert_nonnull(script_find(model, JOB_UPDATE));
        g_assert_cmpint((int)(model->estimate.fraction * 100), ==, 37);
    }
}

static void test_closing_alone_is_no_pause(void)
{
    g_autoptr(Model) model = downloading("1");
    model_stop(model);
    end_download(model);
    g_assert_null(model->work);
}

static void test_a_chosen_version_is_remembered(void)
{
    Model *first = script_started("2", "2");
    model_choose_version(first, "1");
    g_autoptr(Model) model = reopened_after_pause(first);
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    assert_downloads_nothing(model);
    model_press(model);
    g_assert_cmpstr(script_job(model, JOB_UPDATE)->subject, ==, "1");
}

static void test_a_newer_mandatory_release_meanwhile(void)
{
    g_autoptr(Model) model = reopened_after_pause(downloading("1"));
    g_assert_cmpuint(script_offers(model), ==, OFFER_PLAY_INSTALLED);
    Job *check = script_outcome(model, JOB_CHECK, "3");
    check->status->unsupported = TRUE;
    model_finish(model, check);
    assert_downloads_nothing(model);
    assert_shows(model, detail,
                 "0 B of 1.4 GB  ·  Version 3\nThis update is required. Resume it to play.");
    g_assert_cmpuint(script_offers(model), ==, 0);
    g_assert_cmpstr(script_job(model, JOB_SAVE_PAUSE)->pause->version, ==, "3");
}

static void test_a_withdrawn_release_ends_it(void)
{
    g_autoptr(Model) model = reopened_after_pause(downloading("1"));
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    assert_shows(model, title, "Up to date");
    g_assert_null(script_job(model, JOB_SAVE_PAUSE)->pause);
}

static void test_a_refused_start_keeps_it(void)
{
    g_autoptr(Model) model = downloading("1");
    model_play(model, TRUE);
    end_download(model);
    g_assert_cmpint(script_job(model, JOB_LAUNCH)->mode, ==, PLAY_AS_INSTALLED);
    script_fail(model, JOB_LAUNCH, FAIL_TOO_OLD, "Too old.");
    assert_shows(model, message, "Too old.");
    assert_shows(model, detail, FIGURES);
}

static void test_an_unplugged_drive_keeps_it(void)
{
    g_autoptr(Model) model = reopened_after_pause(downloading("1"));
    script_fail_for_folder(model, JOB_CHECK, "Plug it in.");
    g_assert_null(script_find(model, JOB_SAVE_PAUSE));
    model_press(model);
    script_job(model, JOB_STATUS)->pause = g_new0(Pause, 1);
    script_succeed(model, JOB_STATUS);
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    g_assert_cmpint(model_state(model), ==, STATE_PAUSED);
}

static void test_a_first_install_goes_elsewhere(void)
{
    for (int run = 0; run < 4; run++) {
        gboolean paused = run & 1, refused = run & 2;
        g_autoptr(Model) model = downloading(NULL);
        if (paused)
            model_press(model);
        g_assert_cmpuint(script_offers(model) & ~(guint)OFFER_PLAY_WHEN_READY, ==,
                         OFFER_OTHER_FOLDER | OFFER_CANCEL_INSTALL);
        model_choose_folder(model, "/big");
        end_download(model);
        if (refused)
            script_fail(model, JOB_MOVE, FAIL_USAGE, "Not there.");
        else
            script_succeed(model, JOB_MOVE);
        assert_shows(model, message,
                     refused ? "Not there." : "The game will be installed in /big.");
        g_assert_cmpint(model_state(model), ==, paused ? STATE_PAUSED : STATE_WORKING);
        if (paused)
            assert_shows(model, detail, FIGURES);
    }
}

static void test_a_first_install_is_cancelled(void)
{
    for (int paused = 0; paused < 2; paused++) {
        g_autoptr(Model) model = downloading(NULL);
        if (paused)
            model_press(model);
        model_run(model, job_new(JOB_CANCEL_INSTALL, NULL));
        end_download(model);
        script_job(model, JOB_CANCEL_INSTALL)->status->partial = FALSE;
        script_succeed(model, JOB_CANCEL_INSTALL);
        model_finish(model, script_outcome(model, JOB_CHECK, "2"));
        assert_shows(model, button, "Install");
        g_assert_null(model->work);
    }
}

static void test_a_finished_install_cannot_be_cancelled(void)
{
    g_autoptr(Model) model = downloading(NULL);
    model_show_dialog(model, DIALOG_CANCEL_INSTALL);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_cmpint(model->dialog, ==, DIALOG_NONE);
}

static void test_a_shortcut_resumes_it_unless_offline(void)
{
    g_autoptr(Model) online = reopened_after_pause(downloading("1"));
    model_request_play(online);
    model_finish(online, script_outcome(online, JOB_CHECK, "2"));
    g_assert_cmpint(model_state(online), ==, STATE_WORKING);
    g_assert_true(online->play_when_ready);

    g_autoptr(Model) offline = reopened_after_pause(downloading("1"));
    model_request_play(offline);
    script_fail(offline, JOB_CHECK, FAIL_NETWORK, "No connection.");
    g_assert_cmpint(script_job(offline, JOB_LAUNCH)->mode, ==, PLAY_AS_INSTALLED);
    g_assert_nonnull(offline->pause);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pause/closing", test_it_outlasts_closing);
    g_test_add_func("/pause/only-closing", test_closing_alone_is_no_pause);
    g_test_add_func("/pause/chosen", test_a_chosen_version_is_remembered);
    g_test_add_func("/pause/mandatory", test_a_newer_mandatory_release_meanwhile);
    g_test_add_func("/pause/withdrawn", test_a_withdrawn_release_ends_it);
    g_test_add_func("/pause/refused-start", test_a_refused_start_keeps_it);
    g_test_add_func("/pause/unplugged", test_an_unplugged_drive_keeps_it);
    g_test_add_func("/pause/shortcut", test_a_shortcut_resumes_it_unless_offline);
    g_test_add_func("/pause/elsewhere", test_a_first_install_goes_elsewhere);
    g_test_add_func("/pause/cancel", test_a_first_install_is_cancelled);
    g_test_add_func("/pause/late-cancel", test_a_finished_install_cannot_be_cancelled);
    return g_test_run();
}
