#include "publisher/ops/publish.h"

#include "base/units.h"
#include "publisher/build/advice.h"
#include "publisher/make/lock.h"
#include "publisher/make/pack.h"
#include "publisher/ops/news_edit.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/picture_objects.h"
#include "publisher/repository/recipes.h"

/* How many of a channel head's own releases are searched for chunks to share. */
#define MAX_DONORS 10
#define LONG_PAST_SECONDS 600

static void published_free(gpointer data)
{
    Published *published = data;
    downloads_free(published->downloads);
    g_free(published->replaced);
    g_free(published);
}

Publish publish_start(Repository *repository, const RolloutOptions *rollout)
{
    return (Publish){repository,          rollout,
                     content_cache_new(), g_ptr_array_new_with_free_func(published_free),
                     g_ptr_array_new(),   g_ptr_array_new()};
}

void publish_clear(Publish *publish)
{
    g_clear_pointer(&publish->cache, content_cache_free);
    g_clear_pointer(&publish->results, g_ptr_array_unref);
    g_clear_pointer(&publish->skipped, g_ptr_array_unref);
    g_clear_pointer(&publish->locking, g_ptr_array_unref);
}

static const Digest *build_named(const ChannelHead *head, const char *version)
{
    const ReleaseRef *release = channel_head_find(head, version);
    if (release)
        return &release->manifest;
    for (guint i = 0; i < head->history->retired->len; i++) {
        const RetiredName *name = &g_array_index(head->history->retired, RetiredName, i);
        if (g_str_equal(name->version, version))
            return &name->manifest;
    }
    return NULL;
}

/* The launcher numbers its releases apart from the game. */
static gboolean share_names(const ChannelHead *a, const ChannelHead *b)
{
    return g_str_equal(a->platform, b->platform) &&
           g_str_equal(a->channel, CHANNEL_LAUNCHER) == g_str_equal(b->channel, CHANNEL_LAUNCHER);
}

/* Another channel's damage must not hold up a hotfix. */
static gboolean load_other(Repository *repository, ChannelHead *head, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (catalog_load_head(repository_catalog(repository), head, &cause))
        return TRUE;
    if (!head->problem && !fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    progress_notice(repository_progress(repository), "unreadable", "%s", cause->message);
    return TRUE;
}

static gboolean check_name(Repository *repository, const ChannelHead *head, const char *version,
                           const Digest *manifest, GError **error)
{
    for (guint i = 0; i < repository_catalog(repository)->heads->len; i++) {
        ChannelHead *other = repository_catalog(repository)->heads->pdata[i];
        if (!share_names(head, other))
            continue;
        if (!load_other(repository, other, error))
            return FALSE;
        /* Another channel's lock may be for other keys, and then its build is not known. */
        if (other->history && channel_head_has_lock(other, version) &&
            !locks_open(repository, other, other == head ? error : NULL) && other == head)
            return FALSE;
        const Digest *named = other->history ? build_named(other, version) : NULL;
        if (named && !digest_equal(named, &(Digest){0}) && !digest_equal(named, manifest))
            return fail(error, FAIL_USAGE,
                        _("Version %s is already the name of a different build, on channel %s. "
                          "Give this build a new version."),
                        version, other->channel);
    }
    return TRUE;
}

static RolloutOptions rollout_for(const Publish *publish, const ChannelHead *head,
                                  const char *version)
{
    RolloutOptions rollout = *publish->rollout;
    const NextRelease *next = head->file->next;
    gboolean completes = rollout.completes && rollout.percent < 0 && !rollout.start &&
                         channel_head_next_has_started(head, repository_now(publish->repository));
    gboolean adjusts = next && g_str_equal(next->release.version, version) && !completes;
    if (rollout.percent < 0)
        rollout.percent = adjusts ? (gint)next->percent : 100;
    if (!rollout.start && adjusts)
        rollout.start = next->start;
    else if (rollout.start <= repository_now(publish->repository))
        rollout.start = 0;
    return rollout;
}

static gboolean is_gradual(const Publish *publish, const ChannelHead *head, const char *version)
{
    RolloutOptions rollout = rollout_for(publish, head, version);
    return rollout.percent < 100 || rollout.start > repository_now(publish->repository);
}

static void place_as_current(const Publish *publish, ChannelHead *head, const ReleaseRef *reference)
{
    gint64 now = repository_now(publish->repository);
    NextRelease *next = head->file->next;
    if (next && !head->may_go_back &&
        !g_str_equal(head->file->current.version, reference->version)) {
        /* A build that is numbered above the next release takes its place; any other is a hotfix.
         */
        if (release_version_order(reference->version, next->release.version) > 0)
            channel_head_supersede_next(head, now);
        else if (!g_str_equal(reference->version, next->release.version))
            next->hotfixed = TRUE;
    }
    channel_head_set_current(head, reference, publish->rollout->mandatory, now);
}

/* The command's whole edit of what the channel head offers. It says nothing, so it can be tried. */
static void place(const Publish *publish, ChannelHead *head, const ReleaseRef *reference,
                  gboolean locks)
{
    if (!locks && channel_head_has_lock(head, reference->version))
        g_clear_pointer(&head->file->next->lock, release_lock_free);
    if (!locks && !is_gradual(publish, head, reference->version)) {
        place_as_current(publish, head, reference);
        return;
    }
    RolloutOptions rollout = rollout_for(publish, head, reference->version);
    NextRelease *next = channel_head_set_next(head, reference, repository_now(publish->repository));
    next->percent = (guint)rollout.percent;
    next->start = rollout.start;
    next->mandatory |= rollout.mandatory;
    if (locks && !next->lock)
        next->lock = g_new0(ReleaseLock, 1);
    if (next_release_is_locked(next) && !next->start)
        next->start = repository_now(publish->repository);
}

static gboolean is_locking(const Publish *publish, const ChannelHead *head)
{
    return g_ptr_array_find(publish->locking, head, NULL);
}

ObjectStore *publish_store(const Publish *publish, const ChannelHead *head)
{
    return is_locking(publish, head) ? head->locked->view : head->store;
}

static gboolean settle_lock(Publish *publish, ChannelHead *head, const char *version,
                            const Digest *manifest, GError **error)
{
    const RolloutOptions *rollout = publish->rollout;
    const LockRequest request = {version, manifest, rollout->start, rollout->encrypt,
                                 rollout->usual_encrypt};
    gboolean locks = FALSE;
    if (!locking_decide(publish->repository, head, &request, &locks, error))
        return FALSE;
    if (locks)
        g_ptr_array_add(publish->locking, head);
    return !locks || locking_begin(publish->repository, head, version, error);
}

static gboolean guard_players(const Publish *publish, const ChannelHead *head, const char *version,
                              const Digest *manifest, GError **error)
{
    g_auto(ReleaseRef) reference = {.version = g_strdup(version), .manifest = *manifest};
    g_autoptr(ChannelHead) trial = channel_head_new_trial(head);
    place(publish, trial, &reference, is_locking(publish, head));
    return repository_guard_players(publish->repository, head, trial->file, error);
}

/* For a release that has started already, the time is that of a command that is run again. */
static gboolean guard_start(const Publish *publish, const ChannelHead *head, const char *version,
                            GError **error)
{
    const RolloutOptions *rollout = publish->rollout;
    gint64 now = repository_now(publish->repository);
    if (channel_head_has_started(head, version, now) || !rollout->start ||
        rollout->start >= (rollout->asked ? rollout->asked : now) - LONG_PAST_SECONDS)
        return TRUE;
    return repository_guard(publish->repository, error,
                            _("%s has already passed, so players of channel %s would get %s at "
                              "once. Check the date, or give --at now."),
                            units_iso(rollout->start).text, head->channel, version);
}

/* Where there are private channels, a new name may be a slip of one of theirs. */
static gboolean guard_new_channel(const Publish *publish, const ChannelHead *head,
                                  const char *version, GError **error)
{
    const Catalog *catalog = repository_catalog(publish->repository);
    const ChannelHead *first = catalog_find_head(catalog, head->channel, NULL);
    if (first == head && head->store->code && !head->store->secret)
        progress_notice(catalog->progress, "not-encrypted",
                        _("The private channel %s is not encrypted, and its code is in every URL. "
                          "Run “outrider-publish private replace” to encrypt it."),
                        head->channel);
    if (first != head || head->envelope || head->store->code ||
        root_find_channel(repository_root(publish->repository), head->channel) ||
        g_str_equal(head->channel, CHANNEL_LAUNCHER))
        return TRUE;
    if (catalog->stores->len > 1 && !publish->rollout->is_public)
        return repository_guard(
            publish->repository, error,
            _("%s would be a new public channel, where anyone could play %s. "
              "Check the name, make it with “private create”, or give --public."),
            head->channel, version);
    progress_notice(catalog->progress, "new-channel",
                    _("%s is a new public channel. Launchers do not list it, but anyone who "
                      "knows its name can choose it."),
                    head->channel);
    return TRUE;
}

gboolean publish_check(Publish *publish, ChannelHead *head, const char *version,
                       const Digest *manifest, GError **error)
{
    const char *current = head->file->current.version;
    if ((is_gradual(publish, head, version) || publish->rollout->encrypt == ENCRYPT_YES) &&
        !current)
        return fail(error, FAIL_USAGE,
                    _("Channel %s has no release for %s that players could have meanwhile. Publish "
                      "its first release without --rollout and --at."),
                    head->channel, head->platform);
    if (is_gradual(publish, head, version) && g_str_equal(current, version))
        return fail(error, FAIL_USAGE,
                    _("Every player of channel %s already gets %s. To take it back, use "
                      "“outrider-publish rollback”."),
                    head->channel, version);
    if (!check_name(publish->repository, head, version, manifest, error))
        return FALSE;
    if (channel_head_is_past(head, version) && !repository_is_forced(publish->repository)) {
        progress_notice(repository_progress(publish->repository), "platform-skipped",
                        _("Channel %s for %s has had %s before, and stays on %s. To offer it "
                          "again, add --force."),
                        head->channel, head->platform, version, current);
        g_ptr_array_add(publish->skipped, (gpointer)head);
        return TRUE;
    }
    return guard_new_channel(publish, head, version, error) &&
           guard_start(publish, head, version, error) &&
           settle_lock(publish, head, version, manifest, error) &&
           guard_players(publish, head, version, manifest, error);
}

gboolean publish_skips(const Publish *publish, const ChannelHead *head)
{
    return g_ptr_array_find(publish->skipped, head, NULL);
}

/* Donors include other platforms, as most of a game's files are the same on each. */
static GPtrArray *choose_donors(const Repository *repository, const ChannelHead *head,
                                const Digest *manifest)
{
    GPtrArray *donors = channel_head_releases(head);
    g_ptr_array_set_size(donors, (gint)MIN(donors->len, MAX_DONORS));
    for (guint i = 0; i < repository_catalog(repository)->heads->len; i++) {
        const ChannelHead *other = repository_catalog(repository)->heads->pdata[i];
        if (other == head || other->store != head->store || !other->envelope || !other->file)
            continue;
        g_ptr_array_add(donors, &other->file->current);
        if (other->file->next)
            g_ptr_array_add(donors, &other->file->next->release);
    }
    for (guint i = 0; i < donors->len; i++)
        if (digest_equal(&((const ReleaseRef *)donors->pdata[i])->manifest, manifest))
            g_ptr_array_insert(donors, 0, g_ptr_array_steal_index(donors, i));
    return donors;
}

gboolean publish_pack(Publish *publish, const ChannelHead *head, Release *release, GError **error)
{
    if (publish_skips(publish, head))
        return TRUE;
    /* A locked release shares with the live one alone, whose packs its table lists in full. */
    g_autoptr(GPtrArray) donors =
        is_locking(publish, head)
            ? g_ptr_array_new()
            : choose_donors(publish->repository, head, &release->manifest->id);
    if (is_locking(publish, head))
        g_ptr_array_add(donors, &head->file->current);
    return pack_release(release, publish->cache, donors, repository_progress(publish->repository),
                        error);
}

static void tell_of_next(const Publish *publish, const ChannelHead *head, const char *version)
{
    const NextRelease *was = head->before->next, *next = head->file->next;
    Progress *progress = repository_progress(publish->repository);
    if (was && !head->may_go_back && !g_str_equal(was->release.version, version) &&
        !(next && g_str_equal(next->release.version, was->release.version)))
        progress_notice(progress, "next-replaced", _("%s takes the place of %s for %s."), version,
                        was->release.version, head->platform);
}

static gboolean report_skipped(Publish *publish, const ChannelHead *head, GError **error)
{
    Published published = {.head = head, .skipped = TRUE};
    published.downloads =
        downloads_read(head, &head->file->current, repository_progress(publish->repository), error);
    if (published.downloads)
        g_ptr_array_add(publish->results, g_memdup2(&published, sizeof published));
    return published.downloads != NULL;
}

/* Gives the next release a patch from the hotfix that has just gone live. */
static gboolean patch_next_from_hotfix(Publish *publish, ChannelHead *head, const Record *hotfix,
                                       GError **error)
{
    Repository *repository = publish->repository;
    if (channel_head_next_has_started(head, repository_now(repository)))
        progress_notice(repository_progress(repository), "rollout-stays",
                        _("Players in the rollout of %s stay on it, and do not get %s. To end it, "
                          "use “outrider-publish rollout --drop”."),
                        head->file->next->release.version, head->file->current.version);
    if (storage_is_dry_run(head->store->storage))
        return TRUE;
    if (!object_store_drain(head->store, repository_progress(repository), error))
        return FALSE;
    g_autoptr(Release) next =
        locks_read_release(repository, head, &head->file->next->release, error);
    /* A hotfix inherits nothing from a locked release, whose recipe must stay the latest. */
    if (next && head->file->next->lock)
        next->record->created = MAX(next->record->created, hotfix->created + 1);
    /* A hotfix is in a hurry: the next release keeps what it has, and gains only near patches. */
    SourceEffort hotfix_effort =
        publish->rollout->effort == EFFORT_QUICK ? EFFORT_QUICK : EFFORT_NEAR;
    guint count = MIN(publish->rollout->patches, patch_sources_usual(hotfix_effort));
    g_autoptr(Downloads) downloads = next ? patch_sources_make(repository, head, next, count,
                                                               hotfix_effort, publish->cache, error)
                                          : NULL;
    g_auto(ReleaseRef) reference = {0};
    if (!downloads || !release_store(next, &reference, repository_progress(repository), error))
        return FALSE;
    channel_head_set_record(head, reference.version, &reference.record);
    return !head->file->next->lock || lock_store(repository, head, error);
}

/* News that waited for a locked release go with the plain one that takes its place. */
static gboolean keep_locked_news(const Publish *publish, ChannelHead *head, const char *version,
                                 GError **error)
{
    if (!channel_head_is_locked(head) || is_locking(publish, head) ||
        (!is_gradual(publish, head, version) && !channel_head_has_lock(head, version)))
        return TRUE;
    gint64 now = repository_now(publish->repository);
    const LockedStore *locked = locks_open(publish->repository, head, error);
    return locked && news_edit_release(publish->repository, head,
                                       MAX(rollout_for(publish, head, version).start, now), error);
}

gboolean publish_offer(Publish *publish, ChannelHead *head, Release *release, GError **error)
{
    Repository *repository = publish->repository;
    if (publish_skips(publish, head))
        return report_skipped(publish, head, error);
    g_autoptr(Downloads) downloads =
        patch_sources_make(repository, head, release, publish->rollout->patches,
                           publish->rollout->effort, publish->cache, error);
    g_auto(ReleaseRef) reference = {0};
    if (!downloads || !release_store(release, &reference, repository_progress(repository), error))
        return FALSE;

    g_autofree char *replaced = g_strdup(head->file->current.version);
    if (!keep_locked_news(publish, head, reference.version, error))
        return FALSE;
    place(publish, head, &reference, is_locking(publish, head));
    if (is_locking(publish, head) && !lock_store(repository, head, error))
        return FALSE;
    tell_of_next(publish, head, reference.version);
    if (g_strcmp0(replaced, head->file->current.version) == 0)
        g_clear_pointer(&replaced, g_free);
    if (replaced && head->file->next &&
        !patch_next_from_hotfix(publish, head, release->record, error))
        return FALSE;
    Published published = {head, g_steal_pointer(&downloads), g_steal_pointer(&replaced),
                           channel_head_is_changed(head)};
    g_ptr_array_add(publish->results, g_memdup2(&published, sizeof published));
    return TRUE;
}

gboolean publish_offer_stored(Publish *publish, ChannelHead *head, const ReleaseRef *reference,
                              GError **error)
{
    if (publish_skips(publish, head))
        return report_skipped(publish, head, error);
    Progress *progress = repository_progress(publish->repository);
    g_autoptr(Release) release =
        release_read(publish_store(publish, head), reference, progress, error);
    return release && release_check_stored(release, progress, error) &&
           publish_offer(publish, head, release, error);
}

gboolean publish_offer_copy(Publish *publish, ChannelHead *from, const ReleaseRef *reference,
                            ChannelHead *to, GError **error)
{
    Progress *progress = repository_progress(publish->repository);
    g_autoptr(Release) original = locks_read_release(publish->repository, from, reference, error);
    if (!original)
        return FALSE;
    g_autoptr(Layout) whole = layout_whole(original->manifest);
    g_autoptr(Release) release =
        release_new(publish_store(publish, to), reference->version, original->manifest);
    release->record->created = original->record->created;
    release->record->notes = texts_copy(original->record->notes);
    pictures_put_all(&release->record->pictures, original->record->pictures);
    return picture_objects_store(release->record->pictures, original->store, release->store,
                                 progress, error) &&
           recipes_copy(original, release, progress, error) &&
           content_cache_rebuild(publish->cache, original, whole, progress, error) &&
           publish_pack(publish, to, release, error) && publish_offer(publish, to, release, error);
}

GPtrArray *publish_finish(Publish *publish, GError **error)
{
    return repository_commit(publish->repository, error) ? g_steal_pointer(&publish->results)
                                                         : NULL;
}

static gpointer fail_no_version(const ChannelHead *head, const char *version, GError **error)
{
    g_autoptr(GPtrArray) versions = channel_head_releases(head);
    for (guint i = 0; i < versions->len; i++)
        versions->pdata[i] = ((ReleaseRef *)versions->pdata[i])->version;
    g_autofree char *names = build_name_some(versions);
    return fail_null(error, FAIL_USAGE, _("Channel %s has no version %s. It has: %s."),
                     head->channel, version, names);
}

GPtrArray *publish_choose_heads(Repository *repository, const ReleaseSelector *selector,
                                GError **error)
{
    g_autoptr(GPtrArray) heads = catalog_select(repository_catalog(repository), selector->channel,
                                                selector->platform, error);
    if (!heads || !selector->version)
        return g_steal_pointer(&heads);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < heads->len; i++)
        if (channel_head_find(heads->pdata[i], selector->version))
            g_ptr_array_add(chosen, heads->pdata[i]);
    if (!chosen->len)
        return fail_no_version(heads->pdata[0], selector->version, error);
    for (guint i = 0; i < heads->len; i++) {
        const ChannelHead *head = heads->pdata[i];
        if (!g_ptr_array_find(chosen, head, NULL))
            progress_notice(repository_progress(repository), "platform-skipped",
                            _("Channel %s has no version %s for %s, which stays as it is."),
                            head->channel, selector->version, head->platform);
    }
    return g_steal_pointer(&chosen);
}
