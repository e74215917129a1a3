#include "engine/play/play.h"

#include "base/units.h"
#include "engine/counting_send.h"
#include "engine/play/fallback.h"
#include "engine/play/verdict.h"
#include "engine/status.h"
#include "engine/update/update_private.h"
#include "install/survey/locate.h"
#include "platform/fs.h"

#define LOCK_WAIT_MS 6000 /* longer than another client's check and token can take */
#define LOCK_STEP_MS 50

/* Two clients that are started together each hold the lock for a moment. */
static gboolean open_when_free(UpdateRun *run, GError **error)
{
    for (int waited = 0;; waited += LOCK_STEP_MS) {
        g_autoptr(GError) cause = NULL;
        if (update_run_open(run, &cause))
            return TRUE;
        if (!fail_is(cause, FAIL_BUSY) || waited >= LOCK_WAIT_MS)
            return fail_with(error, &cause);
        if (!progress_sleep(run->progress, LOCK_STEP_MS, error))
            return FALSE;
    }
}

/* An edited file may be a mod, and is the player's own risk; a missing one is not. */
static FilesState look_at_files(Install *install, Progress *progress)
{
    g_autoptr(Manifest) manifest = install_require_manifest(install, NULL);
    g_autoptr(Survey) survey =
        manifest ? survey_take(install, manifest, SURVEY_STAMPS, progress, NULL) : NULL;
    g_auto(GStrv) damage = survey ? survey_damage(survey) : NULL;
    FilesState state = damage ? FILES_WHOLE : FILES_LACKING;
    for (GStrv name = damage; name && *name; name++) {
        g_autofree char *path = g_build_filename(install_dir(install), *name, NULL);
        if (fs_type(path) != FS_ABSENT && !manifest_is_program(manifest, *name))
            continue;
        const ManifestEntry *entry = manifest_find(manifest, *name);
        g_autofree char *copy = entry && entry->size ? survey_locate(survey, &entry->hash) : NULL;
        if (entry && entry->size && !copy)
            return FILES_LACKING;
        state = FILES_MENDABLE;
    }
    return state;
}

static FallbackFacts gather_facts(const UpdateRun *run, const GError *cause)
{
    const Installed *current = install_current(run->install);
    const Remote *remote = run->remote;
    FallbackFacts facts = {cause->code, remote && remote->now, current != NULL};
    if (!current || fail_is(cause, FAIL_CANCELLED))
        return facts;
    facts.whole = look_at_files(run->install, run->progress) == FILES_WHOLE;
    facts.supported = !remote || !g_str_equal(remote->channel, current->channel) ||
                      !remote_rules_out(remote, run->install, current);
    return facts;
}

static void tell_not_checked(Progress *progress, const GError *cause)
{
    progress_notice(progress, "not-checked",
                    _("Could not check for updates, so the installed version is used. %s"),
                    cause->message);
}

/* Turns the failure of the update into a notice if the installed game can be played. */
static gboolean conclude(const UpdateRun *run, const FallbackFacts *facts, const GError *cause,
                         GError **error)
{
    if (fallback_choose(facts) == FALLBACK_PLAY) {
        if (facts->mirrors_answered)
            progress_notice(run->progress, "not-updated",
                            _("Could not update, so the installed version is used. %s"),
                            cause->message);
        else
            tell_not_checked(run->progress, cause);
        return TRUE;
    }
    if (!facts->installed || fail_is(cause, FAIL_CANCELLED))
        return fail(error, cause->code, "%s", cause->message);
    if (!facts->whole)
        return fail(
            error, cause->code,
            _("Some of the game's files are missing or damaged, and could not be restored. %s"),
            cause->message);
    return fail(error, FAIL_TOO_OLD,
                _("Version %s is no longer supported, and could not be updated. %s"),
                install_current(run->install)->version, cause->message);
}

static gboolean do_without_update(const UpdateRun *run, const GError *cause, GError **error)
{
    FallbackFacts facts = gather_facts(run, cause);
    return conclude(run, &facts, cause, error);
}

static void restart(UpdateRun *run, UpdateWait wait)
{
    outcome_free(run->outcome);
    run->outcome = g_new0(Outcome, 1);
    run->options.wait = wait;
}

static gboolean fall_back(UpdateRun *run, const GError *cause, GError **error)
{
    FallbackFacts facts = gather_facts(run, cause);
    g_autoptr(GError) second = NULL;
    switch (fallback_choose(&facts)) {
    case FALLBACK_MEND_OFFLINE:
        restart(run, UPDATE_WAIT_BRIEFLY);
        if (!update_run_restore(run, &second) && fail_is(second, FAIL_CANCELLED))
            return fail_with(error, &second);
        return do_without_update(run, cause, error);
    case FALLBACK_WAIT:
        restart(run, UPDATE_WAIT_NORMAL);
        if (update_run_follow_channel(run, &second))
            return TRUE;
        update_run_count_failure(run, second);
        return do_without_update(run, second, error);
    default:
        update_run_count_failure(run, cause);
        return conclude(run, &facts, cause, error);
    }
}

/* *lost_ms gets the time that a failed update took. */
static gboolean update_first(Launcher *launcher, gboolean keep_pin, gint64 *lost_ms,
                             Progress *progress, GError **error)
{
    g_auto(UpdateRun) run = {
        .launcher = launcher, .progress = progress, .options.keep_pin = keep_pin};
    g_autoptr(GError) cause = NULL;
    if (!open_when_free(&run, &cause)) {
        /* A folder that this user may not write to cannot be updated, but can be played from. */
        if (fail_is_disk(cause))
            run.install = launcher_open_install(launcher, INSTALL_LOOK, progress, NULL);
        return run.install ? do_without_update(&run, cause, error) : fail_with(error, &cause);
    }
    if (install_current(run.install))
        run.options.wait = UPDATE_WAIT_BRIEFLY;
    gint64 began = g_get_monotonic_time();
    if (update_run_follow_channel(&run, &cause))
        return TRUE;
    gboolean playable = fall_back(&run, cause, error);
    if (run.options.wait == UPDATE_WAIT_BRIEFLY)
        *lost_ms = (g_get_monotonic_time() - began) / 1000;
    return playable;
}

/* What is known without the network. */
static Status *look_at_game(Launcher *launcher, VerdictFacts *facts, Progress *progress,
                            GError **error)
{
    g_autoptr(Install) install = launcher_open_install_if_free(launcher, progress, error);
    if (!install || (!install_current(install) && !install_fail_empty(install, error)))
        return NULL;
    facts->files = look_at_files(install, progress);
    Status *status =
        progress_check(progress, error) ? launcher_status(launcher, progress, error) : NULL;
    if (!status)
        return NULL;
    facts->supported = !status->unsupported;
    facts->maintenance =
        status->maintenance_end && status->maintenance_start <= launcher_now(launcher);
    return status;
}

static gboolean check_verdict(Verdict verdict, const Status *status, GError **error)
{
    switch (verdict) {
    case VERDICT_UPDATE_FIRST:
        return fail(error, FAIL_BUSY, _("The game has to be updated first."));
    case VERDICT_MAINTENANCE:
        return fail(error, FAIL_BUSY, _("The game's servers are down for maintenance until %s."),
                    units_moment(status->maintenance_end).text);
    case VERDICT_UNSUPPORTED:
        return fail(error, FAIL_TOO_OLD,
                    _("Version %s is no longer supported. Update the game to play."),
                    status->version);
    case VERDICT_DAMAGED:
        return fail(error, FAIL_DAMAGED,
                    _("Some of the game's files are missing or damaged; an antivirus may have "
                      "taken them. Repair the game, which needs a connection."));
    default:
        return TRUE;
    }
}

gboolean launcher_check_playable(Launcher *launcher, Progress *progress, GError **error)
{
    VerdictFacts facts = {.insists = TRUE};
    g_autoptr(Status) status = look_at_game(launcher, &facts, progress, error);
    return status && check_verdict(verdict_choose(&facts), status, error);
}

/* Only the installed release's own channel can rule it out, whichever is chosen for updates. */
static gboolean check_installed_channel(UpdateRun *run, GError **error)
{
    const Installed *current = install_current(run->install);
    if (!current)
        return TRUE;
    g_autoptr(Remote) remote =
        remote_for(run->launcher, run->install, run->selection, current->channel);
    mirrors_set_retry_policy(remote->mirrors, RETRY_QUICK);
    gboolean checked = remote_check(remote, run->progress, error);
    if (!remote_keep(remote, run->install, NULL))
        g_info("what the check had accepted was not kept");
    return checked;
}

/* A failed check is no error, and goes into *cause. */
static gboolean check_briefly(Launcher *launcher, VerdictFacts *facts, GError **cause,
                              Progress *progress, GError **error)
{
    g_auto(UpdateRun) run = {
        .launcher = launcher,
        .progress = progress,
        .options = {.keep_pin = TRUE, .dry_run = TRUE, .wait = UPDATE_WAIT_BRIEFLY},
    };
    if (!update_run_open(&run, error))
        return FALSE;
    if (facts->insists ? check_installed_channel(&run, cause)
                       : update_run_follow_channel(&run, cause)) {
        facts->update_due = run.outcome->needed;
        return TRUE;
    }
    if (fail_is(*cause, FAIL_CANCELLED))
        return fail_with(error, cause);
    FallbackFacts fallback = gather_facts(&run, *cause);
    facts->update_due = fallback_choose(&fallback) == FALLBACK_WAIT;
    return TRUE;
}

static gboolean mend(Launcher *launcher, Progress *progress, GError **error)
{
    g_auto(UpdateRun) run = {
        .launcher = launcher, .progress = progress, .options.wait = UPDATE_WAIT_BRIEFLY};
    g_autoptr(GError) cause = NULL;
    if (!open_when_free(&run, error))
        return FALSE;
    if (!install_current(run.install))
        return install_fail_empty(run.install, error);
    return update_run_restore(&run, &cause) || do_without_update(&run, cause, error);
}

/* Every mode but PLAY_AFTER_UPDATE. *lost_ms gets the time that a failed check took. */
static gboolean check_first(Launcher *launcher, PlayMode mode, PlayHold *hold, gint64 *lost_ms,
                            Progress *progress, GError **error)
{
    VerdictFacts facts = {.insists = mode == PLAY_AS_INSTALLED};
    g_autoptr(GError) cause = NULL;
    gint64 began = g_get_monotonic_time();
    if (mode != PLAY_JUST_CHECKED && !check_briefly(launcher, &facts, &cause, progress, error))
        return FALSE;
    if (cause) {
        g_info("the check before playing failed: %s", cause->message);
        *lost_ms = (g_get_monotonic_time() - began) / 1000;
    }
    g_autoptr(Status) status = look_at_game(launcher, &facts, progress, error);
    if (!status)
        return FALSE;

    Verdict verdict = verdict_choose(&facts);
    if (verdict == VERDICT_UPDATE_FIRST || verdict == VERDICT_MAINTENANCE)
        *hold = verdict == VERDICT_MAINTENANCE ? PLAY_HOLD_MAINTENANCE : PLAY_HOLD_UPDATE;
    if (!check_verdict(verdict, status, error) ||
        (verdict == VERDICT_MEND_AND_START && !mend(launcher, progress, error)))
        return FALSE;
    if (cause && !facts.insists)
        tell_not_checked(progress, cause);
    return TRUE;
}

static gboolean check_prerequisites(Launcher *launcher, const char *const *waived, PlayHold *hold,
                                    Progress *progress, GError **error)
{
    g_autoptr(Status) status = launcher_status(launcher, progress, error);
    if (!status)
        return FALSE;
    g_autoptr(GPtrArray) due = prerequisites_due(status->prerequisites);
    for (guint i = 0; i < due->len; i++)
        if (!g_strv_contains(waived, ((const Prerequisite *)due->pdata[i])->id))
            *hold = PLAY_HOLD_PREREQUISITES;
    return *hold == PLAY_HOLD_NONE ||
           fail(error, FAIL_BUSY, _("The game needs other programs to be installed first."));
}

Game *launcher_play(Launcher *launcher, const PlayOptions *options, Progress *progress,
                    GError **error)
{
    gint64 lost_ms = 0;
    PlayHold hold = PLAY_HOLD_NONE;
    gboolean ready = options->mode == PLAY_AFTER_UPDATE
                         ? update_first(launcher, !options->drop_pin, &lost_ms, progress, error)
                         : check_first(launcher, options->mode, &hold, &lost_ms, progress, error);
    if (ready && options->waived)
        ready = check_prerequisites(launcher, options->waived, &hold, progress, error);
    if (options->hold)
        *options->hold = hold;
    if (!ready) {
        if (options->mode == PLAY_AFTER_UPDATE && !progress_is_cancelled(progress))
            launcher_send_counts(launcher);
        return NULL;
    }
    if (options->before_start && !options->before_start(launcher, options->user, error))
        return NULL;
    return game_start(launcher, &options->game, fallback_token_timeout(lost_ms), progress, error);
}
