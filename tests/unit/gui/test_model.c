/* Installing, updating and failing, as the button and its status show them. */
#include "gui/model/model_clock.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_results.h"
#include "gui/model/view_state.h"
#include "script.h"

#include <string.h>

static void pass_time(Model *model)
{
    g_assert_cmpint(model_next_wake(model), >, 0);
    model->now = model_next_wake(model);
    model_wake(model);
}

static void test_first_install_waits_for_the_player(void)
{
    g_autoptr(Model) model = script_started(NULL, "1");
    assert_shows(model, button, "Install");
    assert_shows(model, detail, "1.4 GB to download  ·  3.2 GB needed  ·  118 GB free");
    g_assert_cmpuint(script_offers(model), ==, OFFER_FOLDER);
    g_assert_null(model->work);

    model_press(model);
    script_progress(model, 30000000, 90000000, 10);
    assert_shows(model, button, "Pause");
    assert_shows(model, title, "Downloading version 1");
    assert_shows(model, detail, "30.0 MB of 90.0 MB  ·  3.0 MB/s  ·  25 s left");
    model_finish(model, script_outcome(model, JOB_UPDATE, "1"));
    assert_shows(model, button, "Play");
    g_assert_null(model->work);
}

static void test_a_begun_install_goes_on_unasked(void)
{
    g_autoptr(Model) model = script_started(NULL, NULL);
    Job *check = script_outcome(model, JOB_CHECK, "1");
    check->status->partial = TRUE;
    model_finish(model, check);
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
    script_progress(model, 75, 100, 1);
    g_assert_cmpfloat(model->estimate.fraction, ==, 0.75);
}

static void test_the_amounts_go_on_after_each_pause(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    for (guint64 done = 20000000; done < 70000000; done += 20000000) {
        script_progress(model, done, 90000000, 10);
        model_press(model);
        script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
        script_succeed(model, JOB_SAVE_PAUSE);
        model_press(model);
    }
    script_progress(model, 70000000, 90000000, 70);
    assert_shows(model, detail, "70.0 MB of 90.0 MB  ·  1.0 MB/s  ·  25 s left");
}

static void test_a_located_folder(void)
{
    static const struct {
        Route route;
        guint64 percent_needed;
        const char *title;
    } cases[] = {
        {ROUTE_NONE, 0, "Version 1 is already in this folder"},
        {ROUTE_CHUNKS, 40, "Version 1 is ready to install"},
        {ROUTE_CHUNKS, 101, "The game was not found in this folder"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Model) model = script_started(NULL, "1");
        Job *locate = job_new(JOB_SET_DIR, "/games/old");
        locate->expects_game = TRUE;
        model_run(model, locate);
        script_succeed(model, JOB_SET_DIR);
        Job *check = script_outcome(model, JOB_CHECK, "1");
        check->outcome->route = cases[i].route;
        check->outcome->space_needed = check->outcome->size / 100 * cases[i].percent_needed;
        model_finish(model, check);
        assert_shows(model, title, cases[i].title);
    }
}

static void test_an_update_starts_unasked_and_keeps_a_pin(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
    g_assert_false(script_job(model, JOB_UPDATE)->drop_pin);
}

static void test_pause_and_resume(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    script_progress(model, 50, 100, 1);
    double reached = model->estimate.fraction;
    model_press(model);
    assert_shows(model, button, "Resume");
    g_assert_true(progress_is_cancelled(model->work->progress));

    /* Resumed before the first has let go of the folder. */
    model_press(model);
    assert_shows(model, button, "Pause");
    script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
    g_assert_false(progress_is_cancelled(script_job(model, JOB_UPDATE)->progress));
    g_assert_cmpfloat(model->estimate.fraction, ==, reached);

    model_press(model);
    script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
    script_succeed(model, JOB_SAVE_PAUSE);
    pass_time(model);
    g_assert_cmpint(model_state(model), ==, STATE_PAUSED);
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    g_assert_cmpint(model_state(model), ==, STATE_PAUSED);
    g_assert_null(model->work);
}

static void test_a_pause_that_comes_too_late(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_press(model);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_cmpint(model_state(model), ==, STATE_READY);
}

static void test_reconnecting(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    Progress *progress = script_job(model, JOB_UPDATE)->progress;
    progress_set_retry(progress, g_get_monotonic_time() + G_TIME_SPAN_HOUR);
    progress_notice(progress, "retry", "Trying again.");
    model_poll(model, 0);
    assert_shows(model, button, "Pause");
    assert_shows(model, title, "Reconnecting…");
    assert_shows(model, message, NULL);

    model_press(model);
    g_assert_cmpint(model_state(model), ==, STATE_PAUSED);
    g_assert_cmpuint(script_offers(model), ==, OFFER_PLAY_INSTALLED);
}

static void test_offline_plays_and_checks_again(void)
{
    g_autoptr(Model) model = script_started("1", NULL);
    script_fail(model, JOB_CHECK, FAIL_NETWORK, "No network.");
    assert_shows(model, button, "Play");
    assert_shows(model, title, "Offline: updates could not be checked");
    g_assert_null(script_find(model, JOB_SELF_UPDATE));

    pass_time(model);
    g_assert_cmpint(model_state(model), ==, STATE_READY);
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    assert_shows(model, title, "Up to date");
    g_assert_nonnull(script_find(model, JOB_SELF_UPDATE));
}

static void test_a_failed_update_leaves_the_game_playable(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_set_play_when_ready(model, TRUE);
    script_fail(model, JOB_UPDATE, FAIL_DISK_FULL, "The disk is full. Free 2 GB.");
    assert_shows(model, button, "Retry");
    assert_shows(model, detail, "The disk is full. Free 2 GB.");
    g_assert_cmpuint(script_offers(model), ==, OFFER_COPY_DETAILS | OFFER_PLAY_INSTALLED);
    g_assert_cmpint(model_next_wake(model), ==, 0);
    g_autofree char *details = view_state_details(model);
    g_assert_nonnull(strstr(details, "Free 2 GB."));
    g_assert_nonnull(strstr(details, "installed: 1"));

    model_press(model);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_cmpint(model_state(model), ==, STATE_READY);
}

static void test_an_unsupported_release_is_not_offered(void)
{
    g_autoptr(Model) model = script_started("1", NULL);
    Job *check = script_outcome(model, JOB_CHECK, "1");
    check->status->unsupported = TRUE;
    script_set(&check->status->pin, "1");
    model_finish(model, check);
    assert_shows(model, title, "An update is required");
    g_assert_cmpuint(script_offers(model), ==, OFFER_COPY_DETAILS);
    model_press(model);
    g_assert_true(script_job(model, JOB_UPDATE)->drop_pin);
}

static void test_maintenance_comes_and_goes(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    model->status->maintenance_start = SCRIPT_NOW + 60;
    model->status->maintenance_end = SCRIPT_NOW + 3600;
    assert_shows(model, button, "Play");
    assert_shows(model, banner, "Planned maintenance: today, 12:01–13:00.");

    pass_time(model);
    assert_shows(model, button, "Check again");
    model_finish(model, script_outcome(model, JOB_CHECK, "2"));
    assert_shows(model, button, "Pause");
    assert_shows(model, banner, "Maintenance until 13:00.");
    model_set_play_when_ready(model, TRUE);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_null(script_find(model, JOB_LAUNCH));

    model->now = SCRIPT_NOW + 3600;
    assert_shows(model, button, "Play");
}

static void test_a_scheduled_release_downloads_behind_play(void)
{
    g_autoptr(Model) model = script_started("1", NULL);
    const JobKind steps[] = {JOB_CHECK, JOB_PREDOWNLOAD};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        Job *job = script_outcome(model, steps[i], "1");
        job->outcome->next_version = g_strdup("2");
        job->outcome->next_start = SCRIPT_NOW + 120;
        job->outcome->next_ready = steps[i] == JOB_PREDOWNLOAD;
        model_finish(model, job);
        g_assert_cmpint(model_state(model), ==, STATE_READY);
    }
    assert_shows(model, detail, "Version 1\nVersion 2 is downloaded and starts today at 12:02");
    g_assert_cmpint(model_next_wake(model), ==, SCRIPT_NOW + 120);
    model->outcome->next_locked = TRUE;
    g_assert_cmpint(model_next_wake(model), ==, SCRIPT_NOW + 30);
    model->outcome->next_late = TRUE;
    assert_shows(model, detail, "Version 1\nVersion 2 is downloaded and starts soon");
}

static void test_the_stripe(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    assert_shows(model, stripe, NULL);
    script_set(&model->status->installed_channel, "beta");
    assert_shows(model, stripe, "You are on the “beta” channel");
    script_set(&model->status->installed_channel, "stable");
    script_set(&model->status->pin, "1");
    assert_shows(model, stripe, "Version 1 is pinned and will not update");
}

static void test_a_channel_switch_stops_the_download(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_run(model, job_new(JOB_CHOOSE_CHANNEL, "beta"));
    g_assert_cmpint(model_state(model), ==, STATE_BUSY);
    g_assert_null(script_find(model, JOB_CHOOSE_CHANNEL));
    script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
    script_succeed(model, JOB_CHOOSE_CHANNEL);
    model_finish(model, script_outcome(model, JOB_CHECK, "3"));
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_a_notice_is_told_once(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    script_set(&model->status->notice, "Welcome!");
    for (int round = 0; round < 2; round++) {
        pass_time(model);
        Job *check = script_outcome(model, JOB_CHECK, "1");
        progress_notice(check->progress, "displaced", "A file was moved.");
        model_finish(model, check);
        assert_shows(model, message, round == 0 ? "A file was moved." : NULL);
        assert_shows(model, notice, "Welcome!");
        model_dismiss_message(model);
    }
}

static void answer_feed(Model *model, Job *job, const char *title)
{
    FeedNews *news = g_new0(FeedNews, 1);
    *news = (FeedNews){(char *)title, ""};
    job->feed = g_new0(Feed, 1);
    job->feed->releases = g_ptr_array_new();
    job->feed->news = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(job->feed->news, news);
    model_finish(model, job);
}

static const char *news_title(const Model *model)
{
    return ((const FeedNews *)model->feed->news->pdata[0])->title;
}

static void test_only_newer_news_is_shown(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    answer_feed(model, script_job(model, JOB_FEED), "Today");
    answer_feed(model, script_job(model, JOB_CACHED_FEED), "Yesterday");
    g_assert_cmpstr(news_title(model), ==, "Today");

    guint serial = model->feed_serial;
    pass_time(model);
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    answer_feed(model, script_job(model, JOB_FEED), "Today");
    g_assert_cmpuint(model->feed_serial, ==, serial);
}

static void test_news_leave_the_notes_alone(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    answer_feed(model, script_job(model, JOB_FEED), "Today");
    pass_time(model);
    model_finish(model, script_outcome(model, JOB_CHECK, "1"));
    answer_feed(model, script_job(model, JOB_FEED), "Tomorrow");
    g_assert_cmpuint(model->feed_serial, ==, 2);
    g_assert_cmpuint(model->news.releases_serial, ==, 1);
}

static void test_a_language_switch_during_a_download(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    script_succeed(model, JOB_CACHED_FEED);
    script_set(&model->status->notice, "Hello");
    Job *in_english = script_job(model, JOB_FEED);
    model_language_changed(model);
    answer_feed(model, script_job(model, JOB_CACHED_FEED), "Вчера");
    answer_feed(model, in_english, "Today");
    g_assert_cmpstr(news_title(model), ==, "Вчера");
    answer_feed(model, script_job(model, JOB_FEED), "Сегодня");
    g_assert_cmpstr(news_title(model), ==, "Сегодня");

    script_set(&script_job(model, JOB_NOTICE)->notice, "Привет");
    script_succeed(model, JOB_NOTICE);
    assert_shows(model, notice, "Привет");
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_stopping_begins_nothing(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_set_play_when_ready(model, TRUE);
    model_stop(model);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    g_assert_null(model_take_job(model));
    g_assert_cmpint(model_next_wake(model), ==, 0);
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/model/first-install", test_first_install_waits_for_the_player);
    g_test_add_func("/model/begun-install", test_a_begun_install_goes_on_unasked);
    g_test_add_func("/model/amounts", test_the_amounts_go_on_after_each_pause);
    g_test_add_func("/model/located", test_a_located_folder);
    g_test_add_func("/model/update", test_an_update_starts_unasked_and_keeps_a_pin);
    g_test_add_func("/model/pause", test_pause_and_resume);
    g_test_add_func("/model/late-pause", test_a_pause_that_comes_too_late);
    g_test_add_func("/model/reconnecting", test_reconnecting);
    g_test_add_func("/model/offline", test_offline_plays_and_checks_again);
    g_test_add_func("/model/failure", test_a_failed_update_leaves_the_game_playable);
    g_test_add_func("/model/unsupported", test_an_unsupported_release_is_not_offered);
    g_test_add_func("/model/maintenance", test_maintenance_comes_and_goes);
    g_test_add_func("/model/scheduled", test_a_scheduled_release_downloads_behind_play);
    g_test_add_func("/model/stripe", test_the_stripe);
    g_test_add_func("/model/channel", test_a_channel_switch_stops_the_download);
    g_test_add_func("/model/notes-stay", test_news_leave_the_notes_alone);
    g_test_add_func("/model/notice", test_a_notice_is_told_once);
    g_test_add_func("/model/news", test_only_newer_news_is_shown);
    g_test_add_func("/model/language", test_a_language_switch_during_a_download);
    g_test_add_func("/model/stop", test_stopping_begins_nothing);
    return g_test_run();
}
