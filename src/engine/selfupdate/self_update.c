#include "engine/selfupdate/self_update.h"

#include "base/home.h"
#include "engine/config.h"
#include "engine/launcher_private.h"
#include "engine/selfupdate/slot_build.h"
#include "engine/selfupdate/slot_try.h"
#include "fetch/documents.h"
#include "format/profile_read.h"
#include "platform/fs.h"
#include "trust/offer.h"

#define VERSION_NAME_MAX_SIZE 1024
#define STAMP_MAX_SIZE 64

void self_update_clear(SelfUpdate *update)
{
    g_clear_pointer(&update->version, g_free);
}

static GBytes *read_own_file(const char *name, gsize limit)
{
    g_autofree char *executable = system_executable();
    g_autofree char *folder = g_path_get_dirname(executable);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return fs_read_all(path, limit, NULL);
}

char *self_update_own_version(void)
{
    g_autoptr(GBytes) bytes = read_own_file(HOME_VERSION_NAME, VERSION_NAME_MAX_SIZE);
    if (!bytes || !g_bytes_get_size(bytes))
        return NULL;
    return g_strchomp(
        g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes)));
}

/* With --profile it may be running for another studio, which has no say over these files. */
static gboolean runs_own_profile(const Launcher *launcher)
{
    g_autoptr(GBytes) bytes = read_own_file(PROFILE_FILE_NAME, PROFILE_MAX_SIZE);
    g_autoptr(Profile) own = bytes ? profile_parse(bytes, PROFILE_FILE_NAME, NULL) : NULL;
    return own && g_bytes_equal(own->root, launcher_profile(launcher)->root);
}

/* A key that the game's updates know to be revoked must not sign a launcher either. */
static gboolean learn_root(Launcher *launcher, Install *state, Progress *progress, GError **error)
{
    g_autoptr(Install) game = launcher_open_install(launcher, INSTALL_LOOK, progress, NULL);
    if (!game)
        return TRUE;
    g_autoptr(Remote) theirs = remote_new(launcher, game, NULL, NULL);
    g_autoptr(Remote) ours = remote_new(launcher, state, NULL, NULL);
    return theirs->root->version <= ours->root->version || remote_keep(theirs, state, error);
}

/* Leaves the remote without a file when the studio publishes no launcher. */
static gboolean check(Remote *remote, Install *state, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    gboolean checked = remote_check(remote, progress, &cause);
    if (!remote_keep(remote, state, error))
        return FALSE;
    if (checked)
        return remote_check_expiry(remote, progress, error);
    return fail_is(cause, FAIL_NO_CHANNEL) || fail_with(error, &cause);
}

static gboolean bring(const Slots *slots, Remote *remote, const ReleaseRef *release,
                      Progress *progress, GError **error)
{
    gboolean passed = FALSE;
    if (!slot_build(slots, remote, release, progress, error) ||
        !slot_try(slots, launcher_profile(remote->launcher)->id, release, &passed, progress, error))
        return FALSE;
    if (passed)
        return slots_accept(slots, &release->manifest, error);
    g_autofree char *incoming = slots_incoming_path(slots, &release->manifest);
    return slots_refuse(slots, incoming, &release->manifest, error);
}

/* Compares manifests, not version names, so that a wrong name cannot cause an update loop. */
static gboolean is_newest(const Slots *slots, const ReleaseRef *release)
{
    g_autoptr(Manifest) manifest = slots_manifest(slots, slots_newest(slots));
    return manifest && digest_equal(&manifest->id, &release->manifest);
}

static gboolean history_has_build(const History *history, const Digest *build)
{
    for (guint i = 0; i < history->releases->len; i++)
        if (digest_equal(&g_array_index(history->releases, ReleaseRef, i).manifest, build))
            return TRUE;
    for (guint i = 0; i < history->retired->len; i++)
        if (digest_equal(&g_array_index(history->retired, RetiredName, i).manifest, build))
            return TRUE;
    return FALSE;
}

/*
 * A launcher is ahead of its channel when it was bundled after `release` was offered, and the
 * channel has not moved on from it: it is unpublished, or in a rollout. A rollback offers its
 * release under a new date, and so takes such a launcher back.
 */
static gboolean check_ahead(const Slots *slots, Remote *remote, const ReleaseRef *release,
                            gboolean *ahead, Progress *progress, GError **error)
{
    g_autofree char *path = slots_path(slots, slots_newest(slots), HOME_BUNDLED);
    g_autoptr(GBytes) stamp = fs_read_all(path, STAMP_MAX_SIZE, NULL);
    gint64 bundled = stamp ? g_ascii_strtoll(g_bytes_get_data(stamp, NULL), NULL, 10) : 0;
    g_autoptr(Manifest) own =
        bundled > release->date ? slots_manifest(slots, slots_newest(slots)) : NULL;
    *ahead = FALSE;
    if (!own || digest_equal(&own->id, &release->manifest))
        return TRUE;
    g_autoptr(History) history =
        repo_read_history(&remote->source, &remote->file->history, progress, error);
    *ahead = history && !history_has_build(history, &own->id);
    return history != NULL;
}

static gboolean follow(const Slots *slots, Remote *remote, const ReleaseRef *release,
                       SelfUpdate *update, Progress *progress, GError **error)
{
    gboolean due = !is_newest(slots, release) && !slots_is_refused(slots, &release->manifest);
    if (due && !bring(slots, remote, release, progress, error))
        return FALSE;
    update->version = g_strdup(release->version);
    if (!is_newest(slots, release))
        update->state = SELF_UPDATE_REFUSED;
    else if (slots_newest(slots) != slots->own)
        update->state = SELF_UPDATE_READY;
    slots_tidy(slots, &release->manifest);
    return TRUE;
}

gboolean launcher_self_update(Launcher *launcher, gboolean retry, SelfUpdate *update,
                              Progress *progress, GError **error)
{
    *update = (SelfUpdate){SELF_UPDATE_OFF};
    g_autoptr(Slots) slots = SELF_UPDATE_ENABLED ? slots_find() : NULL;
    if (!slots || !runs_own_profile(launcher))
        return TRUE;
    g_autofree char *folder = slots_state_path(slots);
    g_autoptr(Install) state =
        install_open(folder, launcher_profile(launcher)->id, INSTALL_CREATE, progress, error);
    if (!state || !learn_root(launcher, state, progress, error))
        return FALSE;
    g_autoptr(Remote) remote = remote_new(launcher, state, CHANNEL_LAUNCHER, NULL);
    if (!check(remote, state, progress, error))
        return FALSE;
    update->state = SELF_UPDATE_CURRENT;
    if (!remote->file)
        return TRUE;

    const ReleaseRef *release = offer_for(remote->file, install_id(state), remote->now).release;
    gboolean ahead = FALSE;
    if (!check_ahead(slots, remote, release, &ahead, progress, error))
        return FALSE;
    if (ahead)
        return TRUE;
    if (retry && !slots_forgive(slots, &release->manifest, error))
        return FALSE;
    return follow(slots, remote, release, update, progress, error);
}

/* Refuses the newer versions that failed to start. Called only once this one's window is open. */
static void refuse_newer(const Slots *slots)
{
    const char *named = g_getenv(HOME_FELL_BACK);
    gint64 failed = named ? g_ascii_strtoll(named, NULL, 10) : 0;
    for (int version = (int)MIN(failed, slots_newest(slots)); version > slots->own; version--) {
        g_autofree char *folder = slots_path(slots, version, NULL);
        g_autoptr(Manifest) manifest = slots_manifest(slots, version);
        g_autoptr(GError) error = NULL;
        const Digest unknown = {{0}};
        if (fs_type(folder) == FS_ABSENT)
            continue;
        g_info("self-update: version %d did not start, and is refused", version);
        if (!slots_refuse(slots, folder, manifest ? &manifest->id : &unknown, &error))
            g_info("self-update: %s", error->message);
    }
}

void self_update_confirm_start(void)
{
    g_autoptr(Slots) slots = slots_find();
    if (!slots)
        return;
    g_autofree char *notes = slots_path(slots, slots->own, HOME_METADATA);
    g_autofree char *mark = slots_path(slots, slots->own, HOME_STARTED);
    g_autoptr(GError) error = NULL;
    if (fs_type(mark) == FS_ABSENT &&
        !(fs_make_folders(notes, &error) && fs_save(mark, "", 0, FS_SAVE_NO_FLUSH, &error)))
        g_info("self-update: %s", error->message);
    refuse_newer(slots);
}
