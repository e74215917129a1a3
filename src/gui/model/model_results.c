#include "gui/model/model_results.h"

#include "gui/model/model_channels.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_components.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_feed.h"
#include "gui/model/model_menu_entry.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_pause.h"
#include "gui/model/model_play_request.h"
#include "gui/model/model_prerequisites.h"
#include "gui/model/model_private.h"
#include "gui/model/model_set_aside.h"
#include "gui/model/model_stop_game.h"

static void halt_failed(Model *model, Job *job)
{
    /* When the drive is back, the status finds the pause on it again. */
    g_autoptr(Job) status = model->dir_gone && model->pause ? job_new(JOB_STATUS, NULL) : NULL;
    model_halt(model, status ? status : job, g_steal_pointer(&job->error));
}

static void keep_outcome(Model *model, Job *job)
{
    g_clear_pointer(&model->outcome, outcome_free);
    model->outcome = g_steal_pointer(&job->outcome);
}

/* Nothing is left to do before the game can start, which it does in `mode` if the player asked. */
static void settle(Model *model, PlayMode mode)
{
    const Outcome *outcome = model->outcome;
    gboolean play = model->play_when_ready || model->pressed_early;
    model->pressed_early = model->play_when_ready = FALSE;
    if (model->status->unsupported) {
        g_autoptr(Job) update = job_new(JOB_UPDATE, NULL);
        model_halt(model, update,
                   g_error_new(FAIL_DOMAIN, FAIL_TOO_OLD,
                               _("Version %s is no longer supported. Update the game to play."),
                               model->status->version));
        return;
    }
    if (play && model_state(model) == STATE_READY)
        model_launch(model, mode, TRUE);
    if (!model->work && !model->offline && outcome && outcome->next_version &&
        !outcome->next_ready) {
        Job *job = job_new(JOB_PREDOWNLOAD, NULL);
        job->quiet = TRUE;
        model_schedule(model, job);
    }
}

static void after_status(Model *model, Job *job)
{
    if (job->pause && !job->quiet && !job->error && !model->halted)
        model_restore_pause(model, g_steal_pointer(&job->pause));
    if (job->error)
        halt_failed(model, job);
    else if (!job->quiet || (model->update_waits && !model->game_running))
        model_check(model, job->quiet);
}

static void after_failed_check(Model *model, Job *job)
{
    gboolean play = model->pressed_early && model_is_playable(model);
    if (model->offline && model_is_playable(model)) {
        model_clear_halt(model);
        settle(model, PLAY_JUST_CHECKED);
    } else if (model->offline && model->refusal) {
        /* The engine's reason says why there is no Play, and the code keeps the checks coming. */
        model_halt(model, job,
                   g_error_new_literal(FAIL_DOMAIN, FAIL_NETWORK, model->refusal->message));
    } else if (!job->quiet || !fail_is(job->error, FAIL_BUSY)) {
        halt_failed(model, job);
        if (play)
            model_launch(model, PLAY_JUST_CHECKED, TRUE);
    }
}

/* The status may look as it did before the check, so the answer is also given in words. */
static void answer_check(Model *model, const Job *job)
{
    if (job->error && model->offline && model_is_playable(model))
        model_tell(model, FALSE, _("Could not check for updates. %s"), job->error->message);
    if (job->error || !model_is_installed(model) || model->outcome->needed)
        return;
    if (model->status->pin)
        model_tell(model, FALSE, _("Return to the latest version to get updates."));
    else if (!model->status->unsupported)
        model_tell(model, FALSE, _("You have the latest version."));
}

static void after_check(Model *model, Job *job)
{
    model->checked_at = model->now;
    model->offline = fail_is(job->error, FAIL_NETWORK);
    if (!job->error) {
        keep_outcome(model, job);
        model_schedule(model, job_new(JOB_FEED, NULL));
        if (model->pause)
            model_review_pause(model);
    }
    if (job->asked)
        answer_check(model, job);
    if (model->pause && !model->dir_gone)
        return;
    if (job->error) {
        after_failed_check(model, job);
        return;
    }
    model_clear_halt(model);

    gboolean installed = model_is_installed(model);
    if (!installed && !model->status->partial && !model->pressed_early)
        return;
    if (!installed && !model->status->partial) {
        model->pressed_early = FALSE;
        model_install(model);
    } else if (installed && !model->outcome->needed) {
        model->update_waits = FALSE;
        settle(model, PLAY_JUST_CHECKED);
    } else if (!model->update_waits || !model->game_running) {
        model->play_when_ready |= installed && model->pressed_early;
        model->pressed_early = FALSE;
        model_run(model, job_new(JOB_UPDATE, NULL));
    }
}

static void tell_repaired(Model *model, guint files)
{
    g_autofree char *text =
        files == 0
            ? g_strdup(_("All the game's files are intact."))
            : g_strdup_printf(P_("%u file was repaired.", "%u files were repaired.", files), files);
    /* A message of its own would cover the one that says what the repair has set aside. */
    Message *shown = g_queue_peek_head(&model->messages);
    if (files > 0 && shown && shown->leads_to == DIALOG_SET_ASIDE) {
        g_autofree char *notice = shown->text;
        shown->text = g_strconcat(text, " ", notice, NULL);
    } else {
        model_tell(model, FALSE, "%s", text);
    }
}

static void after_update(Model *model, Job *job)
{
    model->checked_at = model->now;
    model->update_waits =
        job->kind == JOB_UPDATE && fail_is(job->error, FAIL_BUSY) && model->game_running;
    if (model->update_waits) {
        model->play_when_ready = FALSE;
        /* A check would not bring back a version that the player chose. */
        if (job->subject || job->drop_pin)
            model_pause(model, job);
    } else if (job->error) {
        halt_failed(model, job);
    } else {
        model_clear_halt(model);
        if (job->kind == JOB_UPDATE)
            model->offline = FALSE;
        /* A repair makes no check, and may well have found the connection back. */
        if (job->kind == JOB_REPAIR && model->offline)
            model->checked_at = 0;
        /*
         * A download may have taken hours, so the start checks again. Not after mending, though:
         * an antivirus that takes the same file each time would keep that going for ever.
         */
        gboolean mended =
            job->kind == JOB_UPDATE && g_strcmp0(job->outcome->from, job->outcome->version) == 0;
        if (job->kind == JOB_REPAIR)
            tell_repaired(model, job->outcome->wrong_files);
        else
            keep_outcome(model, job);
        settle(model, mended ? PLAY_JUST_CHECKED : PLAY_AFTER_CHECK);
    }
}

/* A failed pre-download is not shown: the release is fetched again when it starts. */
static void after_predownload(Model *model, Job *job)
{
    if (!job->error)
        keep_outcome(model, job);
}

static char *describe_change(const Model *model, const Job *job)
{
    gboolean installed = model_is_installed(model);
    if (job->kind == JOB_MOVE && installed)
        return g_strdup_printf(_("The game is now in %s."), job->subject);
    if (job->kind == JOB_MOVE)
        return g_strdup_printf(_("The game will be installed in %s."), job->subject);
    if (job->kind == JOB_LEAVE_CHANNEL)
        return g_strdup_printf(_("You have left the channel “%s”."), job->subject);
    if (job->kind == JOB_CANCEL_INSTALL && !installed)
        return g_strdup(_("The install was cancelled, and its download deleted."));
    return job->kind == JOB_UNINSTALL ? g_strdup(_("The game was uninstalled.")) : NULL;
}

static void go_on_after_change(Model *model, const Job *job)
{
    if (job->then_resume && model->pause)
        model_resume(model);
    else
        model_check(model, FALSE);
}

/* After a job that changes the folder or the channel, whether or not it succeeded. */
static void after_change(Model *model, Job *job)
{
    g_autofree char *left = g_steal_pointer(&model->left_behind);
    g_autofree char *change = describe_change(model, job);
    if (job->error)
        model_tell(model, TRUE, "%s", job->error->message);
    else if (change)
        model_tell(model, FALSE, "%s%s%s", change, left ? " " : "", left ? left : "");
    if (!model->pause) {
        g_clear_pointer(&model->outcome, outcome_free);
        model->play_when_ready = model->update_waits = FALSE;
    }
    model->game_expected = job->expects_game && !job->error;
    go_on_after_change(model, job);
}

/* The settings cover the toast, so their own page says why a file is still there. */
static void after_delete(Model *model, Job *job)
{
    if (job->error && model->dialog == DIALOG_SET_ASIDE) {
        g_free(model->set_aside_error);
        model->set_aside_error = g_strdup(job->error->message);
    } else if (job->error) {
        model_tell(model, TRUE, "%s", job->error->message);
    }
    go_on_after_change(model, job);
}

static void after_channel_request(Model *model, Job *job)
{
    if (job == model->form.job && job->error) {
        model_set_form_texts(model, job->error->message, NULL);
        g_clear_error(&job->error);
    } else if (job == model->form.job) {
        model_show_dialog(model, DIALOG_NONE);
    }
    after_change(model, job);
}

static void after_launch(Model *model, Job *job)
{
    if (!job->error) {
        Job *wait = job_new(JOB_WAIT_FOR_GAME, NULL);
        wait->game = g_steal_pointer(&job->game);
        model->games++;
        model_schedule(model, wait);
    } else if (job->hold == PLAY_HOLD_PREREQUISITES) {
        model_offer_prerequisites(model, !job->without_token);
    } else if (job->hold != PLAY_HOLD_NONE) {
        /* The check brings the version and its notes, or the news of the maintenance. */
        model->pressed_early = job->hold == PLAY_HOLD_UPDATE;
        model_check(model, !model->pressed_early);
    } else if (fail_is(job->error, FAIL_SIGN_IN) || fail_is(job->error, FAIL_NETWORK)) {
        gboolean refused = fail_is(job->error, FAIL_SIGN_IN);
        model_show_dialog(model, refused ? DIALOG_SIGN_IN : DIALOG_NO_ACCOUNT_SERVER);
        model_set_form_texts(model, NULL, job->error->message);
        model->play_after_sign_in = refused;
    } else if (model->pause && !model->dir_gone) {
        model_tell(model, TRUE, "%s", job->error->message);
    } else if (fail_is(job->error, FAIL_DAMAGED)) {
        /* An update restores what is missing too, and leaves the player's changes in place. */
        g_autoptr(Job) mend = job_new(model_changed_files(model) ? JOB_UPDATE : JOB_REPAIR, NULL);
        mend->mends = TRUE;
        model_halt(model, mend, g_steal_pointer(&job->error));
    } else {
        halt_failed(model, job);
    }
}

static void after_game(Model *model, Job *job)
{
    model->games--;
    model->game_running = FALSE;
    if (model->halted && model->halted->kind == JOB_LAUNCH)
        model_clear_halt(model);
    if (job->restart)
        model_request_play(model);
    model->restarting = job->restart;
    if (!job->error && !job->restart && !job->stopped && job->exit_code != 0 &&
        model->now - job->began < MODEL_EARLY_EXIT_SECONDS) {
        model->crash_code = job->exit_code;
        model_show_dialog(model, DIALOG_CRASH);
    }
    if (model_current(model) || model->games > 0)
        return;
    if (model->update_waits && model->halted)
        model_resume(model);
    else if (!model->halted && !model->work)
        model_check(model, !model->update_waits);
}

static void after_account_request(Model *model, Job *job)
{
    if (job != model->form.job)
        return;
    if (job->error) {
        gboolean first_asked = job->needs_code && !job->second_code;
        model_set_form_texts(
            model, first_asked ? NULL : job->error->message,
            first_asked ? _("Enter the code from your authenticator app, or a recovery code.")
                        : NULL);
        model->form.needs_code |= job->needs_code;
        model->form.unreachable = fail_is(job->error, FAIL_NETWORK);
    } else if (job->kind == JOB_BEGIN_WEB_SIGN_IN) {
        Job *finish = job_new(JOB_FINISH_WEB_SIGN_IN, NULL);
        finish->web = g_steal_pointer(&job->web);
        finish->prompt = job->prompt;
        finish->remember = job->remember;
        model->form.job = NULL;
        model_submit(model, finish);
    } else if (job->kind == JOB_CREATE_ACCOUNT) {
        model_set_form_texts(model, NULL, _("Your account has been created. Now sign in."));
        model->form.registered = TRUE;
    } else if (job->kind == JOB_FORGOT_PASSWORD) {
        model_set_form_texts(model, NULL,
                             _("If that account exists, a message on how to reset its password "
                               "is on its way."));
    } else {
        gboolean play = model->play_after_sign_in;
        model_show_dialog(model, DIALOG_NONE);
        if (play && model_user(model))
            model_play(model, TRUE);
    }
}

static void after_side_job(Model *model, Job *job)
{
    /* The settings would cover the reason why their switch has gone back. */
    if (job->error && job->kind == JOB_SAVE_SETTING && job->setting == SETTING_BACKGROUND_UPDATES)
        model_show_dialog(model, DIALOG_NONE);
    if (job->error)
        model_tell(model, TRUE, "%s", job->error->message);
}

/* The offer after a crash stays open, as the way to support is in it. */
static void after_report(Model *model, Job *job)
{
    g_autofree char *text = job->error
                                ? g_strdup(job->error->message)
                                : g_strdup_printf(_("The report was saved to %s."), job->subject);
    if (model->dialog == DIALOG_CRASH)
        model_set_form_texts(model, job->error ? text : NULL, job->error ? NULL : text);
    else
        model_tell(model, job->error != NULL, "%s", text);
}

/* A failure is only logged: this launcher still works. */
static void after_self_update(Model *model, Job *job)
{
    if (job->launcher_updated)
        model_tell(model, FALSE,
                   _("The launcher has been updated. The new version starts next time."));
}

/* Once a run, when the game no longer needs the network and the player has not paused it. */
static void update_self_when_idle(Model *model)
{
    if (model->self_update_tried || model->work || model->offline || model->pause)
        return;
    model->self_update_tried = TRUE;
    model_schedule(model, job_new(JOB_SELF_UPDATE, NULL));
}

static void (*const afterwards[JOB_KIND_COUNT])(Model *model, Job *job) = {
    [JOB_STATUS] = after_status,
    [JOB_CHECK] = after_check,
    [JOB_UPDATE] = after_update,
    [JOB_PREDOWNLOAD] = after_predownload,
    [JOB_REPAIR] = after_update,
    [JOB_ROLLBACK] = after_update,
    [JOB_MOVE] = after_change,
    [JOB_SET_DIR] = after_change,
    [JOB_UNINSTALL] = after_change,
    [JOB_CANCEL_INSTALL] = after_change,
    [JOB_DELETE_SET_ASIDE] = after_delete,
    [JOB_CHOOSE_COMPONENTS] = model_after_choosing_components,
    [JOB_PREREQUISITE] = model_after_prerequisite,
    [JOB_SKIP_PREREQUISITE] = after_side_job,
    [JOB_CHOOSE_CHANNEL] = after_channel_request,
    [JOB_JOIN_CHANNEL] = after_channel_request,
    [JOB_LEAVE_CHANNEL] = after_change,
    [JOB_LIST_CHANNELS] = model_after_channel_list,
    [JOB_LAUNCH] = after_launch,
    [JOB_WAIT_FOR_GAME] = after_game,
    [JOB_STOP_GAME] = model_after_stop_game,
    [JOB_CACHED_FEED] = model_after_feed,
    [JOB_FEED] = model_after_feed,
    [JOB_PICTURES] = model_after_pictures,
    [JOB_NOTICE] = model_after_notice,
    [JOB_LIST_SET_ASIDE] = model_after_set_aside_list,
    [JOB_SIGN_IN] = after_account_request,
    [JOB_CREATE_ACCOUNT] = after_account_request,
    [JOB_FORGOT_PASSWORD] = after_account_request,
    [JOB_BEGIN_WEB_SIGN_IN] = after_account_request,
    [JOB_FINISH_WEB_SIGN_IN] = after_account_request,
    [JOB_SIGN_OUT] = after_side_job,
    [JOB_SAVE_SETTING] = after_side_job,
    [JOB_REPORT] = after_report,
    [JOB_MARK_TOLD] = after_side_job,
    [JOB_LOOK_AT_DESKTOP] = model_after_menu_entry,
    [JOB_OFFER_MENU_ENTRY] = model_after_menu_entry,
    [JOB_ADD_MENU_ENTRY] = model_after_menu_entry,
    [JOB_REMOVE_MENU_ENTRY] = model_after_menu_entry,
    [JOB_CONFIRM_START] = after_side_job,
    [JOB_SELF_UPDATE] = after_self_update,
};

static void keep_facts(Model *model, Job *job)
{
    if (job_needs_folder(job)) {
        model->notice_stale = FALSE;
        model->game_running = job->game_running;
        model->watched_at = model->now;
        model->dir_gone = job->dir_gone;
    }
    if (job->judged || job->game || (job->status && !job->status->version)) {
        g_clear_error(&model->refusal);
        model->refusal = g_steal_pointer(&job->refusal);
    }
    if (job_can_pause(job))
        model->pause_saved = FALSE;
    if (job->status) {
        g_clear_pointer(&model->status, status_free);
        model->status = g_steal_pointer(&job->status);
    }
    if (job->accounts) {
        g_strfreev(model->accounts);
        model->accounts = g_steal_pointer(&job->accounts);
        g_free(model->ended_user);
        model->ended_user = g_steal_pointer(&job->ended_user);
    }
    model_hear_notices(model, job);
}

/* What the folder's job has settled is no longer asked or offered. */
static void follow_folder(Model *model)
{
    if (model->dialog == DIALOG_CANCEL_INSTALL && model_is_installed(model))
        model_show_dialog(model, DIALOG_NONE);
    if (model_changed_files(model) == 0) {
        model_drop_messages(model, DIALOG_REPAIR);
        if (model->dialog == DIALOG_REPAIR)
            model_show_dialog(model, DIALOG_NONE);
    }
    model_list_set_aside(model);
}

/* An update that ended before its pause took effect has simply ended. */
static gboolean was_given_up(const Model *model, const Job *job)
{
    if (!progress_is_cancelled(job->progress))
        return FALSE;
    return model->stopping || job->error || (job_needs_folder(job) && model->queued);
}

void model_finish(Model *model, Job *job)
{
    gboolean given_up = was_given_up(model, job);
    Job *queued = NULL;
    if (job == model->work) {
        model->work = NULL;
        queued = g_steal_pointer(&model->queued);
    }
    keep_facts(model, job);
    model_keep_restart(model, job);
    if (job_needs_folder(job))
        follow_folder(model);
    if (!given_up && afterwards[job->kind])
        afterwards[job->kind](model, job);
    if (job == model->form.job)
        model->form.job = NULL;
    g_ptr_array_remove(model->jobs, job);
    /* What the player asked for meanwhile comes before anything that the job led to. */
    if (queued)
        model_schedule(model, queued);
    if (model->dialog == DIALOG_STOP_GAME && !model_can_stop_game(model))
        model_show_dialog(model, DIALOG_NONE);
    model_follow_play_request(model);
    update_self_when_idle(model);
    model_save_pause(model);
}
