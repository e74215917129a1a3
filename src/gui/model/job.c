#include "gui/model/job.h"

#include "engine/channels.h"
#include "engine/log.h"
#include "engine/selfupdate/self_update.h"

#include <openssl/crypto.h>
#include <string.h>

Job *job_new(JobKind kind, const char *subject)
{
    Job *job = g_new0(Job, 1);
    job->kind = kind;
    job->progress = progress_new();
    job->subject = g_strdup(subject);
    return job;
}

Job *job_again(const Job *job)
{
    Job *again = job_new(job->kind, job->subject);
    again->drop_pin = job->drop_pin;
    /* By the time of a retry, an earlier check is no longer fresh. */
    again->mode = job->mode == PLAY_JUST_CHECKED ? PLAY_AFTER_CHECK : job->mode;
    again->without_token = job->without_token;
    return again;
}

void job_free(Job *job)
{
    if (!job)
        return;
    if (job->secret)
        OPENSSL_cleanse(job->secret, strlen(job->secret));
    g_free(job->secret);
    g_free(job->subject);
    g_strfreev(job->names);
    g_free(job->second_code);
    g_free(job->notice);
    g_clear_error(&job->error);
    g_clear_error(&job->refusal);
    g_clear_pointer(&job->status, status_free);
    g_clear_pointer(&job->pause, pause_free);
    g_clear_pointer(&job->outcome, outcome_free);
    g_clear_pointer(&job->feed, feed_free);
    g_clear_pointer(&job->set_aside, g_ptr_array_unref);
    g_clear_pointer(&job->game, game_free);
    g_strfreev(job->accounts);
    g_free(job->ended_user);
    web_sign_in_free(job->web);
    progress_free(job->progress);
    g_free(job);
}

gboolean job_needs_folder(const Job *job)
{
    return job->kind <= JOB_LAUNCH;
}

gboolean job_can_pause(const Job *job)
{
    return job->kind == JOB_UPDATE || job->kind == JOB_REPAIR;
}

static Outcome *update_game(Job *job, Launcher *launcher, GError **error)
{
    UpdateOptions options = {
        .version = job->subject,
        .keep_pin = !job->drop_pin && !job->subject,
        .dry_run = job->kind == JOB_CHECK,
        .predownload = job->kind == JOB_PREDOWNLOAD,
        .download_only = job->kind == JOB_PREDOWNLOAD,
        .wait = job->kind == JOB_UPDATE ? UPDATE_WAIT_FOREVER : UPDATE_WAIT_BRIEFLY,
    };
    return launcher_update(launcher, &options, job->progress, error);
}

static gboolean read_notice(Job *job, Launcher *launcher, GError **error)
{
    g_autoptr(Status) status = launcher_status(launcher, job->progress, error);
    job->notice = status ? g_steal_pointer(&status->notice) : NULL;
    return status != NULL;
}

static gboolean sign_in(Job *job, Launcher *launcher, GError **error)
{
    SignIn form = {job->subject, job->secret, job->second_code, job->remember};
    return launcher_sign_in(launcher, &form, &job->needs_code, job->progress, error);
}

static gboolean begin_web_sign_in(Job *job, Launcher *launcher, GError **error)
{
    job->web = launcher_begin_web_sign_in(launcher, job->method, job->progress, error);
    job->prompt = job->web ? web_sign_in_prompt(job->web) : NULL;
    return job->web != NULL;
}

static gboolean finish_web_sign_in(Job *job, GError **error)
{
    g_autofree char *user =
        web_sign_in_finish(job->web, job->remember, WEB_SIGN_IN_WAIT_MS, job->progress, error);
    return user != NULL;
}

static gboolean save_setting(Job *job, Launcher *launcher, GError **error)
{
    g_autofree char *value = launcher_setting(launcher, job->setting);
    return launcher_save_setting(launcher, job->setting, value, error);
}

static gboolean delete_set_aside(Job *job, Launcher *launcher, GError **error)
{
    for (GStrv name = job->names; *name; name++)
        if (!launcher_delete_set_aside(launcher, *name, error))
            return FALSE;
    return TRUE;
}

static gboolean update_launcher(Job *job, Launcher *launcher, GError **error)
{
    g_auto(SelfUpdate) update = {0};
    if (!launcher_self_update(launcher, FALSE, &update, job->progress, error))
        return FALSE;
    job->launcher_updated = update.state == SELF_UPDATE_READY;
    return TRUE;
}

static gboolean call_engine(Job *job, Launcher *launcher, GError **error)
{
    Progress *progress = job->progress;
    PlayOptions play = {job->mode,
                        {.without_token = job->without_token, .follow_start_script = TRUE},
                        .hold = &job->hold};
    FeedDepth depth = job->kind == JOB_FEED ? FEED_NOTES : FEED_CACHED;

    /* First, so that a download that is killed does not come back as paused. */
    if (job_can_pause(job) && !launcher_save_pause(launcher, NULL, NULL))
        g_info("window: a pause may still be noted");

    switch (job->kind) {
    case JOB_STATUS:
        job->pause = launcher_pause(launcher);
        launcher_repeat_set_aside_notices(launcher, progress);
        return TRUE;
    case JOB_SAVE_PAUSE:
        return launcher_save_pause(launcher, job->pause, error);
    case JOB_CHECK:
    case JOB_UPDATE:
    case JOB_PREDOWNLOAD:
        return (job->outcome = update_game(job, launcher, error)) != NULL;
    case JOB_REPAIR:
        job->outcome = launcher_repair(launcher, UPDATE_WAIT_FOREVER, progress, error);
        return job->outcome != NULL;
    case JOB_ROLLBACK:
        return (job->outcome = launcher_rollback(launcher, progress, error)) != NULL;
    case JOB_MOVE:
        return launcher_move(launcher, job->subject, progress, error);
    case JOB_SET_DIR:
        return launcher_set_dir(launcher, job->subject, error);
    case JOB_UNINSTALL:
        return launcher_uninstall(launcher, progress, error);
    case JOB_CANCEL_INSTALL:
        return launcher_cancel_install(launcher, error);
    case JOB_DELETE_SET_ASIDE:
        return delete_set_aside(job, launcher, error);
    case JOB_LIST_SET_ASIDE:
        return (job->set_aside = launcher_list_set_aside(launcher, error)) != NULL;
    case JOB_MARK_TOLD:
        launcher_mark_set_aside_told(launcher);
        return TRUE;
    case JOB_CHOOSE_CHANNEL:
        return launcher_choose_channel(launcher, job->subject, progress, error);
    case JOB_JOIN_CHANNEL:
        return launcher_join_channel(launcher, job->secret, progress, error);
    case JOB_LAUNCH:
        return (job->game = launcher_play(launcher, &play, progress, error)) != NULL;
    case JOB_WAIT_FOR_GAME:
        if (!game_wait(job->game, &job->exit_code, progress, error))
            return FALSE;
        job->restart = game_wants_restart(job->game);
        return TRUE;
    case JOB_CACHED_FEED:
    case JOB_FEED:
        return (job->feed = launcher_feed(launcher, depth, progress, error)) != NULL;
    case JOB_NOTICE:
        return read_notice(job, launcher, error);
    case JOB_SIGN_IN:
        return sign_in(job, launcher, error);
    case JOB_CREATE_ACCOUNT:
        return launcher_create_account(launcher, job->subject, job->secret, progress, error);
    case JOB_FORGOT_PASSWORD:
        return launcher_forgot_password(launcher, job->subject, progress, error);
    case JOB_SIGN_OUT:
        return launcher_sign_out(launcher, job->subject, progress, error);
    case JOB_BEGIN_WEB_SIGN_IN:
        return begin_web_sign_in(job, launcher, error);
    case JOB_FINISH_WEB_SIGN_IN:
        return finish_web_sign_in(job, error);
    case JOB_SAVE_SETTING:
        return save_setting(job, launcher, error);
    case JOB_CONFIRM_START:
        self_update_confirm_start();
        return TRUE;
    case JOB_SELF_UPDATE:
        return update_launcher(job, launcher, error);
    case JOB_REPORT:
        return launcher_report(launcher, job->subject, error);
    default:
        return TRUE;
    }
}

static void look_at_folder(Job *job, Launcher *launcher)
{
    job->status = launcher_status(launcher, NULL, job->error ? NULL : &job->error);
    job->dir_gone = !job->status && launcher_dir_is_gone(launcher);
    if (!job->status || !job->status->version)
        return;
    job->game_running = launcher_game_running(launcher);
    /* This looks at every file, so the jobs that must end at once leave it out. */
    if (job->kind != JOB_STATUS && job->kind != JOB_SAVE_PAUSE && !job->game)
        job->judged = launcher_check_playable(launcher, job->progress, &job->refusal) ||
                      !fail_is(job->refusal, FAIL_CANCELLED);
}

void job_run(Job *job, Launcher *launcher)
{
    call_engine(job, launcher, &job->error);
    if (job_needs_folder(job))
        look_at_folder(job, launcher);
    if (job->status || job->kind == JOB_SIGN_IN || job->kind == JOB_SIGN_OUT ||
        job->kind == JOB_FINISH_WEB_SIGN_IN) {
        job->accounts = launcher_accounts(launcher);
        job->ended_user = launcher_ended_account(launcher);
    }
    if (job->error && !fail_is(job->error, FAIL_CANCELLED))
        g_info("window: %s", job->error->message);
}
