#include "engine/update/update.h"

#include "base/units.h"
#include "engine/changed_files.h"
#include "engine/component_choice.h"
#include "engine/counting_send.h"
#include "engine/launcher_note.h"
#include "engine/left_files.h"
#include "engine/update/staging.h"
#include "engine/update/target_select.h"
#include "engine/update/update_private.h"
#include "engine/update/upgrade.h"
#include "fetch/documents.h"
#include "install/commit/commit.h"
#include "install/neighbours.h"
#include "install/store.h"
#include "trust/offer.h"

#include <string.h>

#define DEFAULT_STORE_BUDGET G_GUINT64_CONSTANT(2000000000)

gboolean update_run_open(UpdateRun *run, GError **error)
{
    Launcher *launcher = run->launcher;
    run->install = run->options.dry_run
                       ? launcher_open_install_if_free(launcher, run->progress, error)
                       : launcher_open_install(launcher, INSTALL_EXISTING, run->progress, error);
    if (!run->install)
        return FALSE;
    run->selection = channel_selection_load(launcher, run->install);
    run->outcome = g_new0(Outcome, 1);
    return TRUE;
}

void update_run_clear(UpdateRun *run)
{
    g_clear_error(&run->disk_full);
    g_clear_pointer(&run->wanted, g_free);
    g_clear_pointer(&run->outcome, outcome_free);
    g_clear_pointer(&run->remote, remote_free);
    g_clear_pointer(&run->selection, channel_selection_free);
    g_clear_pointer(&run->install, install_close);
}

static Remote *update_run_remote(const UpdateRun *run, const char *channel)
{
    static const RetryPolicy policy[] = {
        [UPDATE_WAIT_NORMAL] = RETRY_NORMAL,
        [UPDATE_WAIT_BRIEFLY] = RETRY_QUICK,
        [UPDATE_WAIT_FOREVER] = RETRY_FOREVER,
    };
    Remote *remote = remote_for(run->launcher, run->install, run->selection, channel);
    remote->will_stage = !run->options.dry_run;
    mirrors_set_retry_policy(remote->mirrors, policy[run->options.wait]);
    return remote;
}

static void update_run_use_channel(UpdateRun *run, const char *channel)
{
    remote_free(run->remote);
    run->remote = update_run_remote(run, channel);
}

static gboolean is_named_alike(const Installed *a, const Installed *b)
{
    return a && g_str_equal(a->version, b->version) && g_str_equal(a->channel, b->channel) &&
           digest_equal(&a->manifest, &b->manifest) && a->omitted == b->omitted;
}

static gboolean is_recorded_alike(const Installed *a, const Installed *b)
{
    return is_named_alike(a, b) && a->serial == b->serial && a->record &&
           g_bytes_equal(a->record, b->record);
}

static gboolean save_pin(UpdateRun *run, const char *pin, GError **error)
{
    if (g_strcmp0(pin, run->selection->pin) == 0)
        return TRUE;
    char *copy = g_strdup(pin);
    g_free(run->selection->pin);
    run->selection->pin = copy;
    return channel_selection_save(run->selection, run->launcher, run->install, error);
}

/* Save the pin before the commit, so that `play` after a crash cannot undo a rollback. */
static gboolean commit(UpdateRun *run, Stage *stage, const Target *target, const char *pin,
                       GError **error)
{
    g_autofree char *old_pin = g_strdup(run->selection->pin);
    if (!save_pin(run, pin, error))
        return FALSE;
    if (!stage_commit(stage, &target->release, run->kind, run->progress, error)) {
        if (!save_pin(run, old_pin, NULL))
            g_info("the pin was not put back");
        return FALSE;
    }
    g_info("%s of %s is installed", target->release.version, target->release.channel);
    launcher_note_save(run->launcher, run->install);

    g_autoptr(GError) cause = NULL;
    guint64 budget =
        launcher_setting_size(run->launcher, SETTING_STORE_BUDGET, DEFAULT_STORE_BUDGET);
    if (!install_trim_store(run->install, budget, run->progress, &cause))
        g_info("the store was not trimmed: %s", cause->message);
    return TRUE;
}

static void describe(UpdateRun *run, const Target *target, const Survey *survey)
{
    const Installed *current = install_current(run->install);
    Outcome *outcome = run->outcome;
    /* A run may apply a second target after the first has failed. */
    g_free(outcome->channel);
    g_free(outcome->version);
    g_free(outcome->from);
    g_strfreev(outcome->changed);
    g_clear_pointer(&outcome->components, g_ptr_array_unref);
    outcome->components = component_choice_describe(run->install, target->record, target->manifest,
                                                    target->release.omitted);
    outcome->channel = g_strdup(target->release.channel);
    outcome->version = g_strdup(target->release.version);
    outcome->from = current ? g_strdup(current->version) : NULL;
    outcome->changed = survey_changed(survey);
    outcome->needed = survey_changes_tree(survey) || !is_named_alike(current, &target->release);
    outcome->route = outcome->needed ? ROUTE_LOCAL : ROUTE_NONE;
    outcome->pinned = run->selection->pin != NULL;
    staging_estimate(run->install, target, survey, outcome);
}

static void select_components(const UpdateRun *run, Target *target)
{
    const Install *install = run->install;
    target_select(target, install,
                  run->restoring ? install_current(install)->omitted
                                 : component_choice_omitted(run->launcher, install, run->selection,
                                                            target->manifest));
}

/* Empties the store if need be: an update matters more than an offline rollback. */
static gboolean find_room(UpdateRun *run, const Target *target, GError **error)
{
    Install *install = run->install;
    Outcome *outcome = run->outcome;
    if (outcome->space_needed > outcome->space_free && install_is_locked(install) &&
        install_free_store(install, target->manifest, outcome->space_needed - outcome->space_free,
                           run->progress))
        progress_notice(run->progress, "store-emptied",
                        _("The disk is nearly full, so files that were kept for going back to "
                          "earlier versions have been removed."));
    if (!staging_require_room(install, outcome, error))
        return FALSE;
    if (run->disk_full && !install_is_locked(install))
        return fail_with(error, &run->disk_full);
    return !run->disk_full || remote_keep(run->remote, install, error);
}

/*
 * What the channel no longer offers, such as a release whose key was revoked, loses its stage. The
 * files that `heir` has too are kept, so that a hotfix does not restart a download.
 */
static gboolean drop_stale_stages(UpdateRun *run, const Offer *offer, Target *heir, Survey *survey,
                                  GError **error)
{
    const ChannelFile *file = run->remote->file;
    const Digest *offered = &offer->release->manifest;
    const Digest kept[] = {*offered, offer->upcoming ? offer->upcoming->manifest : *offered,
                           file->next && file->next->lock ? file->next->lock->id : *offered,
                           file->unlocked ? file->unlocked->id : *offered};
    if (run->options.dry_run || !install_is_locked(run->install))
        return TRUE;
    heir->inherits = stage_take_from_others(survey, kept, G_N_ELEMENTS(kept));
    return stage_drop_others(run->install, kept, G_N_ELEMENTS(kept), error);
}

/*
 * Makes the folder the target, as far as the options allow, and fills in the outcome. The pin
 * becomes `pin` (NULL for none) only along with the commit. `offer` is NULL unless the target is
 * its release.
 */
static gboolean update_run_apply(UpdateRun *run, Target *target, const Offer *offer,
                                 const char *pin, GError **error)
{
    Install *install = run->install;
    select_components(run, target);
    g_autoptr(Survey) survey =
        survey_take(install, target->manifest, run->depth, run->progress, error);
    if (!survey)
        return FALSE;
    gboolean leaves_them_to_upcoming = offer && offer->upcoming && !survey_changes_tree(survey) &&
                                       !next_release_is_locked(run->remote->file->next);
    if (offer && !leaves_them_to_upcoming && !drop_stale_stages(run, offer, target, survey, error))
        return FALSE;
    describe(run, target, survey);
    Outcome *outcome = run->outcome;
    if (run->depth == SURVEY_STAMPS)
        changed_files_save(install, outcome->changed);
    if (run->options.dry_run)
        return TRUE;
    if (install_is_locked(install) && !upgrade_install(install, run->remote, run->progress, error))
        return FALSE;
    if (!survey_require_writable(survey, error) || !find_room(run, target, error))
        return FALSE;
    g_autoptr(GBytes) left = left_files_load(run->launcher, install);
    if (!neighbours_record(install, target->manifest, survey_found_game(survey), left, error))
        return FALSE;

    if (outcome->needed || !is_recorded_alike(install_current(install), &target->release)) {
        g_info("staging %s of %s: %u files", outcome->version, outcome->channel, outcome->files);
        if (run->options.wait == UPDATE_WAIT_BRIEFLY && run->remote->now)
            mirrors_set_retry_policy(run->remote->mirrors, RETRY_BRIEF);
        g_autoptr(Stage) stage =
            staging_fill(run->remote, install, target, survey, outcome, run->progress, error);
        target_remember_link(run->remote);
        if (!stage || (!run->options.download_only && !commit(run, stage, target, pin, error)))
            return FALSE;
    }
    if (run->options.download_only)
        return TRUE;
    changed_files_announce(install, outcome->changed, run->progress);
    if (left)
        left_files_forget(run->launcher, install);
    outcome->committed = outcome->needed;
    outcome->pinned = pin != NULL;
    return save_pin(run, pin, error);
}

#define CLOCK_SLACK_SECONDS 3600
#define ROLLBACK_METADATA "rollback" /* the version that one under way is going back to */

static gboolean ask_mirrors(UpdateRun *run, GError **error)
{
    g_autoptr(GError) cause = NULL;
    update_run_use_channel(run, run->options.keep_pin
                                    ? channel_selection_playing(run->selection, run->install)
                                    : run->selection->channel);
    if (!remote_check(run->remote, run->progress, &cause) ||
        !remote_check_expiry(run->remote, run->progress, &cause)) {
        if (!remote_keep(run->remote, run->install, NULL))
            g_info("what the check had accepted was not kept");
        return fail_with(error, &cause);
    }
    /* Restart the timeout, so that a slow check leaves time for the download. */
    if (run->options.wait == UPDATE_WAIT_BRIEFLY)
        mirrors_set_retry_policy(run->remote->mirrors, RETRY_QUICK);
    return TRUE;
}

/* The folder is made only once there is something trusted to put into it. */
static gboolean claim_folder(UpdateRun *run, GError **error)
{
    if (install_is_locked(run->install) || run->options.dry_run)
        return TRUE;
    g_autoptr(Install) locked =
        launcher_open_install(run->launcher, INSTALL_CREATE, run->progress, error);
    gboolean overtaken = locked && channel_selection_is_stored(locked);
    if (!locked ||
        (!overtaken && !channel_selection_save(run->selection, run->launcher, locked, error)))
        return FALSE;
    install_close(run->install);
    run->install = g_steal_pointer(&locked);
    if (!overtaken)
        return TRUE;
    /* Another Outrider made it meanwhile, perhaps with a later release or another channel. */
    channel_selection_free(run->selection);
    run->selection = channel_selection_load(run->launcher, run->install);
    return ask_mirrors(run, error);
}

static gboolean check(UpdateRun *run, GError **error)
{
    if (!install_current(run->install) &&
        !neighbours_check_folder(install_dir(run->install), error))
        return FALSE;
    if (!ask_mirrors(run, error))
        return FALSE;
    if (claim_folder(run, &run->disk_full) &&
        remote_keep(run->remote, run->install, &run->disk_full))
        return TRUE;
    /* A full disk is reported once it is known how much room the update needs. */
    return fail_is(run->disk_full, FAIL_DISK_FULL) || fail_with(error, &run->disk_full);
}

/* The installed manifest is what tells the game's files from the player's. */
static gboolean restore_manifest(UpdateRun *run, GError **error)
{
    const Installed *current = install_current(run->install);
    if (!current || !install_is_locked(run->install))
        return TRUE;
    g_autoptr(Manifest) kept = install_manifest(run->install, &current->manifest);
    if (kept)
        return TRUE;

    g_autoptr(GError) cause = NULL;
    g_autoptr(Remote) remote = update_run_remote(run, current->channel);
    g_autoptr(Target) target =
        target_of_installed(remote, run->install, current, run->progress, &cause);
    if (target)
        return install_save_manifest(run->install, target->manifest, error);
    if (!fail_is(cause, FAIL_MISSING) && !fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    g_info("the installed manifest is lost for good: %s", cause->message);
    return TRUE;
}

static Target *target_of_version(UpdateRun *run, const char *version, GError **error)
{
    Remote *remote = run->remote;
    g_autoptr(History) history =
        repo_read_history(&remote->source, &remote->file->history, run->progress, error);
    if (!history)
        return NULL;
    const ReleaseRef *release = history_find(history, version);
    const NextRelease *next = remote->file->next;
    if (next && g_str_equal(next->release.version, version)) {
        if (next_release_is_locked(next))
            return fail_null(error, FAIL_USAGE, _("Version %s is not open yet."), version);
        if (next->start > remote->now)
            return fail_null(error, FAIL_USAGE, _("Version %s does not start until %s."), version,
                             units_moment(next->start).text);
        release = &next->release;
    }
    if (!release)
        return fail_null(error, FAIL_USAGE,
                         _("The channel “%s” has no version %s. Choose one from its list of "
                           "versions."),
                         remote->channel, version);
    return target_of_offer(remote, run->install, release, run->options.smallest, run->progress,
                           error);
}

static Target *target_of_pin(UpdateRun *run, const char *pin, GError **error)
{
    const Installed *current = install_current(run->install);
    /* The channel may have pruned it by now. */
    if (!run->options.version && current && current->record && g_str_equal(current->version, pin))
        return target_of_installed(run->remote, run->install, current, run->progress, error);
    return target_of_version(run, pin, error);
}

/*
 * The record that an install keeps goes stale when the studio stores its release anew, as a new
 * access code does. After `damage`, this tries the channel's own record of the same build.
 */
static gboolean apply_stored_anew(UpdateRun *run, const Target *stale, const char *pin,
                                  GError **damage)
{
    if (!stale)
        return FALSE;
    g_autoptr(Target) target = target_of_version(run, stale->release.version, NULL);
    if (!target || !digest_equal(&target->release.manifest, &stale->release.manifest) ||
        g_bytes_equal(target->release.record, stale->release.record))
        return FALSE;
    g_clear_error(damage);
    return update_run_apply(run, target, NULL, pin, damage);
}

/* Tells a release that the studio has pruned or stored anew from one whose objects are damaged. */
static gboolean follow_damage(UpdateRun *run, const char *version, const Target *target,
                              const char *pin, GError **damage, GError **error)
{
    Remote *remote = run->remote;
    g_autoptr(GError) cause = NULL;
    g_autoptr(History) history =
        repo_read_history(&remote->source, &remote->file->history, run->progress, &cause);
    if (!history)
        return fail_with(error, fail_is(cause, FAIL_CANCELLED) ? &cause : damage);
    const NextRelease *next = remote->file->next;
    if (history_find(history, version) || (next && g_str_equal(next->release.version, version)))
        return apply_stored_anew(run, target, pin, damage) || fail_with(error, damage);
    return fail(error, FAIL_TOO_OLD,
                _("Version %s is no longer on the server, so its files cannot be restored. Update "
                  "the game instead."),
                version);
}

static gboolean apply_pinned(UpdateRun *run, Target *pinned, const char *pin, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (update_run_apply(run, pinned, NULL, pin, &cause))
        return TRUE;
    return fail_is(cause, FAIL_DAMAGED) ? follow_damage(run, pin, pinned, pin, &cause, error)
                                        : fail_with(error, &cause);
}

static gboolean stage_upcoming(UpdateRun *run, const Offer *offer, GError **error)
{
    const ReleaseRef *upcoming = offer->upcoming;
    Install *install = run->install;
    gboolean wanted = run->options.predownload && !run->options.dry_run;
    if (run->outcome->next_locked)
        return preload_download(run->remote, install, &run->remote->file->current.manifest, wanted,
                                &run->outcome->next_ready, run->progress, error);
    g_autoptr(Manifest) held = install_manifest(install, &upcoming->manifest);
    g_autoptr(Manifest) begun =
        held ? component_choice_select(run->launcher, install, run->selection, held) : NULL;
    if (!wanted && !begun)
        return TRUE;
    g_autoptr(Target) target =
        wanted ? target_of_offer(run->remote, install, upcoming, TRUE, run->progress, error) : NULL;
    if (target)
        select_components(run, target);
    g_autoptr(Survey) survey = wanted && !target
                                   ? NULL
                                   : survey_take(install, target ? target->manifest : begun,
                                                 SURVEY_STAMPS, run->progress, error);
    if (!survey || (target && !drop_stale_stages(run, offer, target, survey, error)))
        return FALSE;
    run->outcome->next_ready = !survey_changes_tree(survey) || stage_status(survey).complete;
    if (run->outcome->next_ready || !wanted)
        return TRUE;

    Outcome estimate = {0};
    staging_estimate(install, target, survey, &estimate);
    g_autoptr(Stage) stage =
        staging_fill(run->remote, install, target, survey, &estimate, run->progress, error);
    run->outcome->next_ready = stage != NULL;
    return stage != NULL;
}

/* The game is up to date by now, so only a cancel makes this an error. */
static gboolean look_ahead(UpdateRun *run, const Offer *offer, GError **error)
{
    const ReleaseRef *upcoming = offer->upcoming;
    run->outcome->next_version = g_strdup(upcoming->version);
    run->outcome->next_start = run->remote->file->next->start;
    run->outcome->next_locked = next_release_is_locked(run->remote->file->next);
    run->outcome->next_late = run->outcome->next_start <= run->remote->now;
    g_autoptr(GError) cause = NULL;
    if (stage_upcoming(run, offer, &cause))
        return TRUE;
    if (fail_is(cause, FAIL_CANCELLED))
        return fail_with(error, &cause);
    progress_notice(run->progress, "predownload",
                    _("Version %s could not be downloaded ahead of time. %s"), upcoming->version,
                    cause->message);
    return TRUE;
}

/* Mirrors' clocks differ a little, which must not take a release back just after its start. */
static gint64 offer_clock(const UpdateRun *run)
{
    const Installed *current = install_current(run->install);
    const NextRelease *next = run->remote->file->next;
    gboolean taken = current && next && current->serial == next->release.serial &&
                     g_str_equal(current->channel, run->remote->channel);
    return run->remote->now + (taken ? CLOCK_SLACK_SECONDS : 0);
}

gboolean update_run_follow_channel(UpdateRun *run, GError **error)
{
    g_clear_pointer(&run->wanted, g_free);
    if (!check(run, error) || !restore_manifest(run, error))
        return FALSE;
    const UpdateOptions *options = &run->options;
    g_autofree char *pin = g_strdup(options->version    ? options->version
                                    : options->keep_pin ? run->selection->pin
                                                        : NULL);
    if (pin) {
        g_autoptr(Target) pinned = target_of_pin(run, pin, error);
        run->wanted = pinned ? g_strdup(pinned->release.version) : NULL;
        return pinned && apply_pinned(run, pinned, pin, error);
    }

    Remote *remote = run->remote;
    Offer offer = offer_for(remote->file, install_id(run->install), offer_clock(run));
    run->wanted = g_strdup(offer.release->version);
    g_autoptr(Target) target = target_of_offer(remote, run->install, offer.release,
                                               options->smallest, run->progress, error);
    if (!target || !update_run_apply(run, target, &offer, NULL, error))
        return FALSE;
    g_clear_pointer(&target, target_free);
    if (!options->dry_run)
        preload_remove_used(remote, run->install);
    return !offer.upcoming || look_ahead(run, &offer, error);
}

void update_run_count_failure(const UpdateRun *run, const GError *cause)
{
    if (!run->wanted || run->options.dry_run || run->remote->code ||
        fail_is(cause, FAIL_CANCELLED) || fail_is(cause, FAIL_BUSY))
        return;
    const Installed *current = install_current(run->install);
    if (current && g_str_equal(current->version, run->wanted))
        return;
    g_autoptr(Counting) counting = counting_new(run->launcher, run->install);
    counting_note_failure(counting, run->remote->channel, run->wanted);
}

Outcome *launcher_update(Launcher *launcher, const UpdateOptions *options, Progress *progress,
                         GError **error)
{
    g_auto(UpdateRun) run = {.launcher = launcher, .progress = progress, .options = *options};
    g_autoptr(GError) cause = NULL;
    if (update_run_open(&run, &cause) && update_run_follow_channel(&run, &cause))
        return g_steal_pointer(&run.outcome);
    update_run_count_failure(&run, cause);
    if (run.wanted && options->wait != UPDATE_WAIT_BRIEFLY && !fail_is(cause, FAIL_CANCELLED))
        launcher_send_counts(launcher);
    fail_with(error, &cause);
    return NULL;
}

static gboolean return_to(UpdateRun *run, const Installed *release, const char *pin, GError **error)
{
    update_run_use_channel(run, release->channel);
    g_autofree char *kept_pin = g_strdup(pin);
    g_autofree char *version = g_strdup(release->version);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Target) target =
        target_of_installed(run->remote, run->install, release, run->progress, &cause);
    if (target && update_run_apply(run, target, NULL, kept_pin, &cause))
        return TRUE;
    if (!fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    g_autoptr(GError) unchecked = NULL;
    mirrors_set_retry_policy(run->remote->mirrors, RETRY_BRIEF);
    if (remote_check(run->remote, run->progress, &unchecked))
        return follow_damage(run, version, target, kept_pin, &cause, error);
    gboolean is_final = fail_is(unchecked, FAIL_NO_CHANNEL) || fail_is(unchecked, FAIL_CANCELLED);
    return fail_with(error, is_final ? &unchecked : &cause);
}

gboolean update_run_restore(UpdateRun *run, GError **error)
{
    run->restoring = TRUE;
    gboolean restored = return_to(run, install_current(run->install), run->selection->pin, error);
    run->restoring = FALSE;
    return restored;
}

Outcome *launcher_repair(Launcher *launcher, UpdateWait wait, Progress *progress, GError **error)
{
    g_auto(UpdateRun) run = {.launcher = launcher,
                             .progress = progress,
                             .options = {.keep_pin = TRUE, .wait = wait},
                             .depth = SURVEY_HASHES};
    if (!update_run_open(&run, error) || !restore_manifest(&run, error))
        return NULL;
    const Installed *current = install_current(run.install);
    /* With no record of what was installed, the channel says what the folder should be. */
    gboolean repaired = current && current->record ? update_run_restore(&run, error)
                                                   : update_run_follow_channel(&run, error);
    return repaired ? g_steal_pointer(&run.outcome) : NULL;
}

/* Rerunning a rollback that was killed after its commit must not go back a second release. */
static const Installed *rollback_target(const Install *install)
{
    const Installed *current = install_current(install), *previous = install_previous(install);
    g_autoptr(GBytes) begun = install_metadata(install, ROLLBACK_METADATA);
    if (!current || !begun || previous == install_earlier(install, 0))
        return previous;
    g_autoptr(GBytes) version = g_bytes_new(current->version, strlen(current->version));
    return g_bytes_equal(begun, version) ? current : previous;
}

Outcome *launcher_rollback(Launcher *launcher, Progress *progress, GError **error)
{
    g_auto(UpdateRun) run = {.launcher = launcher,
                             .progress = progress,
                             .options = {.wait = UPDATE_WAIT_BRIEFLY},
                             .kind = COMMIT_ROLLBACK};
    if (!update_run_open(&run, error))
        return NULL;
    const Installed *previous = rollback_target(run.install);
    if (!install_current(run.install)) {
        install_fail_empty(run.install, error);
        return NULL;
    }
    if (!previous)
        return fail_null(error, FAIL_USAGE,
                         _("No earlier release is kept here to go back to. Choose one from the "
                           "channel's list of versions instead."));
    g_autoptr(GBytes) begun = g_bytes_new(previous->version, strlen(previous->version));
    /* A full disk is ignored here, so that the later error can say how much room is needed. */
    if (!install_save_metadata(run.install, ROLLBACK_METADATA, begun, NULL))
        g_info("the rollback was not noted");
    if (!restore_manifest(&run, error) || !return_to(&run, previous, previous->version, error))
        return NULL;
    if (!install_save_metadata(run.install, ROLLBACK_METADATA, NULL, NULL))
        g_info("the rollback's mark was not removed");
    return g_steal_pointer(&run.outcome);
}
