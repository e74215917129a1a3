/* Whatever the player does, and however jobs end, the model keeps its promises. */
#include "gui/model/model_clock.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_results.h"
#include "gui/model/view_state.h"
#include "script.h"

#define SEEDS 300
#define STEPS 200

static gboolean one_in(GRand *dice, int chances)
{
    return g_rand_int_range(dice, 0, chances) == 0;
}

static void finish_any(Model *model, GRand *dice)
{
    if (model->jobs->len == 0)
        return;
    const Job *any = model->jobs->pdata[g_rand_int_range(dice, 0, (gint32)model->jobs->len)];
    JobKind kind = any->kind;
    Job *job = script_job(model, kind);
    job->game_running = one_in(dice, 6);
    job->exit_code = one_in(dice, 2);
    if (progress_is_cancelled(job->progress) && !one_in(dice, 4)) {
        script_fail(model, kind, FAIL_CANCELLED, "Cancelled.");
    } else if (job_needs_folder(job) && one_in(dice, 30)) {
        script_fail_for_folder(model, kind, "Gone.");
    } else if (kind == JOB_LAUNCH && job->mode == PLAY_AFTER_CHECK && one_in(dice, 3)) {
        job->hold = one_in(dice, 2) ? PLAY_HOLD_UPDATE : PLAY_HOLD_MAINTENANCE;
        script_fail(model, kind, FAIL_BUSY, "Held.");
    } else if (one_in(dice, 3)) {
        if (one_in(dice, 5))
            g_clear_pointer(&job->status, status_free);
        job->error = g_error_new(FAIL_DOMAIN, g_rand_int_range(dice, 0, FAIL_CANCELLED), "Failed.");
        model_finish(model, job);
    } else {
        if (kind >= JOB_CHECK && kind <= JOB_ROLLBACK) {
            script_outcome(model, kind, one_in(dice, 2) ? "1" : "2");
            job->outcome->next_version = one_in(dice, 4) ? g_strdup("3") : NULL;
            job->status->unsupported = one_in(dice, 10);
            job->status->needs_account = one_in(dice, 3);
        }
        if (kind == JOB_UNINSTALL) {
            script_set(&job->status->version, NULL);
            job->status->unsupported = FALSE;
        }
        model_finish(model, job);
    }
}

static void act(Model *model, GRand *dice)
{
    static const JobKind requests[] = {JOB_REPAIR,    JOB_ROLLBACK,       JOB_MOVE,
                                       JOB_UNINSTALL, JOB_SET_DIR,        JOB_CHOOSE_CHANNEL,
                                       JOB_SIGN_OUT,  JOB_CANCEL_INSTALL, JOB_DELETE_SET_ASIDE};
    int choice = g_rand_int_range(dice, 0, 13);
    if (choice == 0)
        model_run(model, job_new(requests[g_rand_int_range(dice, 0, G_N_ELEMENTS(requests))], "x"));
    else if (choice == 1)
        model_submit(model, job_new(one_in(dice, 2) ? JOB_SIGN_IN : JOB_JOIN_CHANNEL, "x"));
    else if (choice == 2)
        model_show_dialog(model, one_in(dice, 2) ? DIALOG_NONE : DIALOG_SIGN_IN);
    else if (choice == 3)
        model_play(model, one_in(dice, 2));
    else if (choice == 4)
        model_language_changed(model);
    else if (choice == 5)
        model_proxy_changed(model);
    else if (choice == 6)
        model_choose_version(model, one_in(dice, 2) ? "1" : NULL);
    else if (choice == 7)
        model_set_play_when_ready(model, TRUE);
    else if (choice == 8)
        model_choose_folder(model, "x");
    else
        model_press(model);
}

static void check_promises(Model *model)
{
    guint holders = 0;
    for (guint i = 0; i < model->jobs->len; i++)
        holders += (guint)job_needs_folder(model->jobs->pdata[i]);
    g_assert_cmpuint(holders, ==, model->work != NULL);
    g_assert_true(model->work || !model->queued);
    g_assert_true(model->halted || !model->failure);
    g_assert_cmpint(model->pause != NULL, ==, model->halted && !model->failure);
    /* A pause downloads nothing, and is on the disk whenever the folder is free. */
    const Job *work = model->work;
    if (model->pause && work && (job_can_pause(work) || work->kind == JOB_PREDOWNLOAD))
        g_assert_true(progress_is_cancelled(work->progress));
    g_assert_true(work || !model->pause || model->pause_saved);
    g_assert_true(!model->form.job || model->form.job == model->queued ||
                  g_ptr_array_find(model->jobs, model->form.job, NULL));
    g_autoptr(ViewState) view_state = view_state_new(model);
    g_assert_nonnull(view_state->button);
    g_assert_nonnull(view_state->title);

    /* A wake that is due and leaves itself due would spin. */
    model_wake(model);
    gint64 wake = model_next_wake(model);
    g_assert_true(wake == 0 || wake > model->now);
}

static void test_any_order(void)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(Model) model = model_new("stable", SCRIPT_NOW);
        for (int step = 0; step < STEPS; step++) {
            model->now += one_in(dice, 8) ? g_rand_int_range(dice, 0, 700) : 0;
            if (one_in(dice, 3))
                act(model, dice);
            else
                finish_any(model, dice);
            check_promises(model);
        }
        model_stop(model);
        /* One more job may begin, to save a pause. */
        for (guint left = model->jobs->len + 1; left > 0; left--)
            finish_any(model, dice);
        g_assert_cmpuint(model->jobs->len, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/model/any-order", test_any_order);
    return g_test_run();
}
