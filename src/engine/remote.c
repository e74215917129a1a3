#include "engine/remote.h"

#include "net/collector.h"
#include "net/fetch_pieces.h"
#include "trust/access.h"
#include "trust/offer.h"
#include "trust/trust.h"

#define ROOT_METADATA "root"

gboolean remote_fetch_pieces(const Remote *remote, PieceFetch fetch, Progress *progress,
                             GError **error)
{
    g_autofree char *area = access_store_path(remote->code);
    g_autofree char *full = g_strconcat(area, fetch.path, NULL);
    fetch.path = full;
    fetch.copied = remote->secret != NULL;
    return mirrors_fetch_pieces(remote->mirrors, &fetch, progress, error);
}

static gboolean fetch_pieces(gpointer self, const char *path, const Piece *pieces, guint count,
                             SourceDeliver deliver, gpointer user, Progress *progress,
                             GError **error)
{
    return remote_fetch_pieces(
        self, (PieceFetch){path, pieces, count, deliver, user, .add_progress = TRUE}, progress,
        error);
}

static char *channel_metadata_name(const Remote *remote)
{
    return g_strconcat(remote->code ? PRIVATE_CHANNEL_METADATA : PUBLIC_CHANNEL_METADATA,
                       remote->channel, NULL);
}

static ChannelFile *believe(const Remote *remote, GBytes *envelope, GBytes *kept, GError **error)
{
    const ChannelQuery query = {.channel = remote->channel,
                                .platform = system_platform(),
                                .access_code = remote->code,
                                .kept = kept};
    return trust_channel(remote->root, envelope, &query, error);
}

static void take_root(Remote *remote, Root *root, GBytes *envelope)
{
    root_free(remote->root);
    remote->root = root;
    g_clear_pointer(&remote->root_envelope, g_bytes_unref);
    remote->root_envelope = g_bytes_ref(envelope);
}

/* A new root may name other mirrors, and may have revoked the key of the file that we hold. */
static void follow_root(Remote *remote)
{
    if (remote->root->mirrors)
        mirrors_add(remote->mirrors, (const char *const *)remote->root->mirrors);
    g_clear_pointer(&remote->file, channel_file_free);
    if (remote->channel_envelope)
        remote->file = believe(remote, remote->channel_envelope, NULL, NULL);
}

Remote *remote_new(Launcher *launcher, const Install *install, const char *channel,
                   const char *code)
{
    const Profile *profile = launcher_profile(launcher);
    Remote *remote = g_new0(Remote, 1);
    remote->launcher = launcher;
    remote->channel = g_strdup(channel);
    remote->code = g_strdup(code);
    remote->secret = access_secret(code);
    remote->counting = counting_new(launcher, install);
    remote->mirrors = mirrors_new(launcher_http(launcher), (const char *const *)profile->mirrors);
    remote->stored = (RepoSource){fetch_pieces, remote};
    remote->decryptor = decryptor_new(&remote->stored, remote->secret);
    remote->source = *decryptor_source(remote->decryptor);
    remote->root = trust_first_root(profile->root, profile->id, NULL);
    g_assert(remote->root); /* launcher_new has seen to it */

    g_autoptr(GBytes) kept = launcher_metadata(launcher, install, ROOT_METADATA);
    Root *later = kept ? trust_kept_root(remote->root, kept) : NULL;
    if (later)
        take_root(remote, later, kept);
    if (channel) {
        g_autofree char *name = channel_metadata_name(remote);
        remote->channel_envelope = launcher_metadata(launcher, install, name);
    }
    follow_root(remote);
    return remote;
}

Remote *remote_for(Launcher *launcher, const Install *install, const ChannelSelection *selection,
                   const char *channel)
{
    return remote_new(launcher, install, channel, channel_selection_code(selection, channel));
}

void remote_free(Remote *remote)
{
    if (!remote)
        return;
    early_document_free(remote->early);
    g_clear_pointer(&remote->root_envelope, g_bytes_unref);
    g_clear_pointer(&remote->channel_envelope, g_bytes_unref);
    g_clear_pointer(&remote->file, channel_file_free);
    counting_free(remote->counting);
    root_free(remote->root);
    mirrors_free(remote->mirrors);
    g_free(remote->channel);
    g_free(remote->code);
    decryptor_free(remote->decryptor);
    g_free(remote->secret);
    g_free(remote);
}

static gboolean accept_root(gpointer user, GBytes *envelope, gint64 date, GError **error)
{
    Remote *remote = user;
    Root *next = trust_next_root(remote->root, envelope, error);
    if (next)
        take_root(remote, next, envelope);
    return next != NULL;
}

/* With `expected`, one mirror's word that there is no next root is not enough. */
static gboolean fetch_roots(Remote *remote, gboolean expected, EarlyDocument *next,
                            Progress *progress, GError **error)
{
    for (; remote->root->version < ROOT_MAX_VERSION; expected = FALSE) {
        g_autofree char *path = path_of_root(remote->root->version + 1);
        const DocumentFetch fetch = {path,   ENVELOPE_MAX_SIZE, !expected, accept_root,
                                     remote, .next = next};
        g_autoptr(GError) cause = NULL;
        g_autoptr(GBytes) envelope =
            mirrors_fetch_document(remote->mirrors, &fetch, &remote->root_date, progress, &cause);
        if (!envelope)
            return fail_is(cause, FAIL_MISSING) || fail_with(error, &cause);
        follow_root(remote);
    }
    return TRUE;
}

gboolean remote_check_root(Remote *remote, Progress *progress, GError **error)
{
    progress_begin(progress, PHASE_CHECK, 0);
    return fetch_roots(remote, FALSE, NULL, progress, error);
}

typedef struct {
    Remote *remote;
    gboolean wants_later_root;
} ChannelFetch;

static gboolean accept_channel(gpointer user, GBytes *envelope, gint64 date, GError **error)
{
    ChannelFetch *fetch = user;
    Remote *remote = fetch->remote;
    ChannelFile *file = believe(remote, envelope, remote->channel_envelope, error);
    if (!file) {
        fetch->wants_later_root |= trust_wants_later_root(remote->root, envelope);
        return FALSE;
    }
    g_clear_pointer(&remote->file, channel_file_free);
    g_clear_pointer(&remote->channel_envelope, g_bytes_unref);
    remote->file = file;
    remote->channel_envelope = g_bytes_ref(envelope);
    remote->now = date ? date : launcher_now(remote->launcher);
    if (!remote->channel)
        remote->channel = g_strdup(file->channel);
    return TRUE;
}

static char *take_report(gpointer user)
{
    const Remote *remote = ((ChannelFetch *)user)->remote;
    if (remote->uncounted || remote->code || g_str_equal(remote->channel, CHANNEL_LAUNCHER))
        return NULL;
    gint64 now = remote->root_date ? remote->root_date : launcher_now(remote->launcher);
    return counting_take_report(remote->counting, now);
}

static char *channel_path(const Remote *remote)
{
    return access_channel_path(remote->code, remote->channel, system_platform());
}

static gboolean fetch_channel(ChannelFetch *state, Progress *progress, GError **error)
{
    Remote *remote = state->remote;
    g_autofree char *path = channel_path(remote);
    g_autofree char *first_root = path_of_root(1);
    const DocumentFetch fetch = {path,  ENVELOPE_MAX_SIZE, FALSE,      accept_channel,
                                 state, take_report,       first_root, .early = remote->early};
    g_autoptr(GBytes) envelope =
        mirrors_fetch_document(remote->mirrors, &fetch, NULL, progress, error);
    return envelope != NULL;
}

static gboolean fail_no_channel(const Remote *remote, GError **error)
{
    g_info("no channel file for %s", system_platform());
    if (remote->code && remote->channel_envelope)
        return fail(
            error, FAIL_NO_CHANNEL,
            _("Your access code opens no channel any more: it was replaced, or the test "
              "has ended. Ask the game's developers for a new code, or leave the channel."));
    if (remote->code)
        return fail(error, FAIL_NO_CHANNEL,
                    _("This access code opens no channel for this system. It may be mistyped, or "
                      "have been replaced: ask the game's developers for the current one."));
    /* A channel that we have seen before seldom goes away, so the fault is likely the server's. */
    if (remote->channel_envelope)
        return fail(error, FAIL_NETWORK,
                    _("The server has no channel “%s” any more. Try again later, or choose another "
                      "channel."),
                    remote->channel);
    return fail(error, FAIL_NO_CHANNEL,
                _("The server has no channel “%s” for this system. Check the name, or if the "
                  "channel is private, join it with its access code."),
                remote->channel);
}

gboolean remote_check(Remote *remote, Progress *progress, GError **error)
{
    g_autofree char *path = channel_path(remote);
    g_clear_pointer(&remote->early, early_document_free);
    remote->early = early_document_new(remote->mirrors, path, ENVELOPE_MAX_SIZE, progress);
    progress_begin(progress, PHASE_CHECK, 0);
    if (!fetch_roots(remote, FALSE, remote->early, progress, error)) {
        g_clear_pointer(&remote->early, early_document_free);
        return FALSE;
    }
    ChannelFetch state = {remote, FALSE};
    g_autoptr(GError) cause = NULL;
    if (!fetch_channel(&state, progress, &cause) && state.wants_later_root) {
        guint version = remote->root->version;
        if (!fetch_roots(remote, TRUE, NULL, progress, error))
            return FALSE;
        if (remote->root->version > version) {
            g_clear_error(&cause);
            fetch_channel(&state, progress, &cause);
        }
    }
    if (fail_is(cause, FAIL_MISSING))
        return fail_no_channel(remote, error);
    if (cause)
        return fail_with(error, &cause);

    launcher_set_server_time(remote->launcher, remote->now);
    return TRUE;
}

/* The later of the two clocks: a mirror that replays an old file would replay its Date too. */
static gint64 expiry_clock(const Remote *remote)
{
    return MAX(remote->now, launcher_now(remote->launcher));
}

gboolean remote_is_expired(const Remote *remote)
{
    return remote->file && trust_is_expired(remote->file, expiry_clock(remote));
}

gboolean remote_check_expiry(const Remote *remote, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (trust_check_fresh(remote->file, expiry_clock(remote), &cause))
        return TRUE;
    if (launcher_profile(remote->launcher)->strict ||
        launcher_setting_is_on(remote->launcher, SETTING_STRICT))
        return fail_with(error, &cause);
    progress_notice(progress, "expired", "%s", cause->message);
    return TRUE;
}

static gboolean keep_root(const Remote *remote, Install *install, GError **error)
{
    if (!remote->root_envelope)
        return TRUE;
    g_autoptr(GBytes) kept = install_metadata(install, ROOT_METADATA);
    if (kept && g_bytes_equal(kept, remote->root_envelope))
        return TRUE;
    g_autoptr(Root) other = kept ? trust_kept_root(remote->root, kept) : NULL;
    return (other && other->version >= remote->root->version) ||
           launcher_save_metadata(remote->launcher, install, ROOT_METADATA, remote->root_envelope,
                                  error);
}

static gboolean keep_channel(const Remote *remote, Install *install, GError **error)
{
    if (!remote->channel_envelope)
        return TRUE;
    g_autofree char *name = channel_metadata_name(remote);
    g_autoptr(GBytes) kept = install_metadata(install, name);
    gboolean differs = kept && !g_bytes_equal(kept, remote->channel_envelope);
    g_autoptr(ChannelFile) ours =
        differs ? believe(remote, remote->channel_envelope, kept, NULL) : NULL;
    return (differs && !ours) ||
           launcher_save_metadata(remote->launcher, install, name, remote->channel_envelope, error);
}

/* A check that ran without the lock may have been overtaken, and must not undo the later one. */
gboolean remote_keep(const Remote *remote, Install *install, GError **error)
{
    return keep_root(remote, install, error) && keep_channel(remote, install, error);
}

ChannelSettings remote_settings(const Remote *remote)
{
    ChannelSettings settings = trust_settings(remote->root, remote->channel, remote->file);
    if (!settings.account_url)
        settings.account_url = g_strdup(launcher_profile(remote->launcher)->account.url);
    if (!settings.account_url)
        settings.account_url = profile_issuer(&launcher_profile(remote->launcher)->account);
    return settings;
}

gboolean remote_rules_out(const Remote *remote, const Install *install, const Installed *release)
{
    return remote->file && offer_is_unsupported(remote->file, install_id(install),
                                                launcher_server_time(remote->launcher),
                                                &release->manifest, release->serial);
}

char *remote_account_server(const Remote *remote)
{
    g_auto(ChannelSettings) settings = remote_settings(remote);
    return g_steal_pointer(&settings.account_url);
}
