#include "publisher/ops/locking.h"

#include "base/units.h"
#include "format/project.h"
#include "publisher/repository/locks.h"

static gboolean offers_plainly(const ChannelHead *head, const Digest *manifest)
{
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    for (guint i = 0; i < releases->len; i++)
        if (digest_equal(&((const ReleaseRef *)releases->pdata[i])->manifest, manifest))
            return TRUE;
    return FALSE;
}

/* A channel from which the head's players can get the build already; or NULL. */
static const ChannelHead *find_public(const Catalog *catalog, const ChannelHead *head,
                                      const Digest *manifest)
{
    for (guint i = 0; i < catalog->heads->len; i++) {
        const ChannelHead *other = catalog->heads->pdata[i];
        if (other->file && (other == head || other->store == catalog->stores->pdata[0]) &&
            offers_plainly(other, manifest))
            return other;
    }
    return NULL;
}

/* Under another name, the build is known only to a key that opens the lock. */
static gboolean hides(const Repository *repository, ChannelHead *head, const LockRequest *request)
{
    return channel_head_is_locked(head) &&
           (channel_head_has_lock(head, request->version) ||
            (locks_open(repository, head, NULL) &&
             digest_equal(&head->file->next->release.manifest, request->manifest)));
}

static gboolean guard_other_locks(const Repository *repository, const ChannelHead *head,
                                  const LockRequest *request, GError **error)
{
    const Catalog *catalog = repository_catalog(repository);
    for (guint i = 0; head->store == catalog->stores->pdata[0] && i < catalog->heads->len; i++) {
        ChannelHead *other = catalog->heads->pdata[i];
        if (hides(repository, other, request))
            return repository_guard(repository, error,
                                    _("%s is locked on channel %s for %s, but anyone could read it "
                                      "on channel %s for %s. Give --at and --encrypt, or use a "
                                      "private channel."),
                                    other->file->next->release.version, other->channel,
                                    other->platform, head->channel, head->platform);
    }
    return TRUE;
}

gboolean locking_decide(const Repository *repository, const ChannelHead *head,
                        const LockRequest *request, gboolean *locks, GError **error)
{
    const char *version = request->version;
    gint64 now = repository_now(repository);
    if (channel_head_has_lock(head, version)) {
        *locks = request->given != ENCRYPT_NO || head->file->next->lock->key;
        return TRUE;
    }
    if (channel_head_has_started(head, version, now))
        return TRUE;
    const ChannelHead *public =
        find_public(repository_catalog(repository), head, request->manifest);
    *locks = request->given == ENCRYPT_YES;
    if (*locks && !request->start)
        return fail(error, FAIL_USAGE, _("--encrypt is for a scheduled release. Give --at too."));
    if (*locks && public)
        progress_notice(repository_progress(repository), "already-public",
                        _("Encryption cannot hide %s: channel %s already has that build."), version,
                        public->channel);
    if (*locks || public)
        return TRUE;
    if (request->start > now && request->given == ENCRYPT_UNSAID) {
        if (request->usual == ENCRYPT_UNSAID)
            return fail(error, FAIL_USAGE,
                        _("Launchers would download %s before %s, and anyone could read it. Give "
                          "--encrypt and have “outrider-publish unlock” run at that time, or give "
                          "--no-encrypt, or set “encrypt” in %s."),
                        version, units_iso(request->start).text, PROJECT_FILE_NAME);
        *locks = request->usual == ENCRYPT_YES;
    }
    return *locks || request->given == ENCRYPT_NO ||
           guard_other_locks(repository, head, request, error);
}

gboolean locking_begin(const Repository *repository, ChannelHead *head, const char *version,
                       GError **error)
{
    LockedStore *old =
        channel_head_has_lock(head, NULL) ? locks_open(repository, head, error) : NULL;
    if (channel_head_has_lock(head, NULL) && !old)
        return FALSE;
    if (channel_head_has_lock(head, version))
        return TRUE;
    LockedStore *locked = locked_store_new(head->store, channel_head_is_locked(head) ? old : NULL,
                                           repository_progress(repository), error);
    if (!locked)
        return FALSE;
    locked_store_free(old);
    head->locked = locked;
    return TRUE;
}
