#include "publisher/ops/remove.h"

#include "fetch/documents.h"
#include "publisher/make/repack.h"
#include "publisher/ops/channels.h"
#include "publisher/ops/lookup.h"
#include "publisher/ops/prune.h"
#include "publisher/ops/publish.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/removals.h"

#include <string.h>

#define MARK_PREFIX "release-"

typedef struct {
    Repository *repository;
    const char *version;
    GPtrArray *heads;   /* those of the game */
    GPtrArray *emptied; /* those that have no other release, and so go whole */
    GHashTable *builds; /* Digest: the version's manifest on each platform */
} Removal;

static void removal_clear(Removal *removal)
{
    g_hash_table_unref(removal->builds);
    g_ptr_array_unref(removal->emptied);
    g_ptr_array_unref(removal->heads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Removal, removal_clear)

void removed_clear(Removed *removed)
{
    g_clear_pointer(&removed->heads, g_ptr_array_unref);
}

/* A plain hash of an encrypted channel's version would confirm a guess. */
static char *mark_key(const ObjectStore *store, const char *version)
{
    Digest hash = digest_of(version, strlen(version));
    if (!store->secret)
        return g_strconcat(MARK_PREFIX, digest_hex(&hash).text, NULL);
    g_autofree char *label = g_strconcat("outrider removed ", version, NULL);
    Secret derived = secret_derive(store->secret->bytes, SECRET_SIZE, label);
    return g_strconcat(MARK_PREFIX, secret_hex(&derived).text, NULL);
}

/* That of the first object store that has or had the version; or NULL. */
static char *find_mark_key(const Removal *removal, const json_t *removals)
{
    const GPtrArray *stores = repository_catalog(removal->repository)->stores;
    for (guint i = 0; i < stores->len; i++) {
        g_autofree char *key = mark_key(stores->pdata[i], removal->version);
        gboolean had = json_object_get(removals, key) != NULL;
        for (guint h = 0; !had && h < removal->heads->len; h++) {
            const ChannelHead *head = removal->heads->pdata[h];
            had = head->store == stores->pdata[i] && (channel_head_find(head, removal->version) ||
                                                      channel_head_is_past(head, removal->version));
        }
        if (had)
            return g_steal_pointer(&key);
    }
    return NULL;
}

/* The mark rises before and after the work, so a mirror that was synced between looks again. */
static gboolean raise_mark(const Removal *removal, const char *key, GError **error)
{
    g_autoptr(json_t) removals = removals_read(repository_storage(removal->repository),
                                               repository_progress(removal->repository), error);
    if (!removals)
        return FALSE;
    field_put_number(removals, key,
                     (guint64)json_integer_value(json_object_get(removals, key)) + 1);
    return removals_write(repository_storage(removal->repository), removals,
                          repository_progress(removal->repository), error);
}

gboolean remove_is_news(const json_t *removals, const json_t *to)
{
    const char *key = NULL;
    json_t *mark = NULL;
    json_object_foreach ((json_t *)removals, key, mark) {
        if (g_str_has_prefix(key, MARK_PREFIX) &&
            json_integer_value(mark) > json_integer_value(json_object_get(to, key)))
            return TRUE;
    }
    return FALSE;
}

static void note_builds(const Removal *removal, const ChannelHead *head)
{
    const ReleaseRef *release = channel_head_find(head, removal->version);
    if (release)
        g_hash_table_add(removal->builds, g_memdup2(&release->manifest, sizeof(Digest)));
    for (guint i = 0; i < head->history->retired->len; i++) {
        const RetiredName *name = &g_array_index(head->history->retired, RetiredName, i);
        if (g_str_equal(name->version, removal->version))
            g_hash_table_add(removal->builds, g_memdup2(&name->manifest, sizeof(Digest)));
    }
}

static const ReleaseRef *find_fallback(const ChannelHead *head)
{
    const NextRelease *next = head->file->next;
    for (guint i = 0; i < head->history->releases->len; i++) {
        const ReleaseRef *release = &g_array_index(head->history->releases, ReleaseRef, i);
        if (!release->withdrawn && !g_str_equal(release->version, head->file->current.version) &&
            (!next || !g_str_equal(release->version, next->release.version)))
            return release;
    }
    return NULL;
}

static gboolean step_down(const Removal *removal, ChannelHead *head, GError **error)
{
    const ReleaseRef *fallback = find_fallback(head);
    if (fallback) {
        if (!repository_guard(removal->repository, error,
                              _("%s is live on channel %s for %s, so its players would go back to "
                                "%s. Push a fixed build first, or use “rollback”."),
                              removal->version, head->channel, head->platform, fallback->version))
            return FALSE;
        channel_head_set_current(head, fallback, FALSE, repository_now(removal->repository));
        return TRUE;
    }
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    if (releases->len > 1)
        return fail(error, FAIL_USAGE,
                    _("%s is live on channel %s for %s, which has no good release to go back to. "
                      "Push a fixed build first."),
                    removal->version, head->channel, head->platform);
    g_ptr_array_add(removal->emptied, head);
    return repository_guard(removal->repository, error,
                            _("%s is the only release of channel %s for %s, so the channel would "
                              "go with it. Push a fixed build first."),
                            removal->version, head->channel, head->platform);
}

/*
 * The name of a version whose channel goes whole stays taken on the platform's other channels. A
 * private channel's does not, as those would tell it to their players.
 */
static void keep_name_elsewhere(const Removal *removal, const ChannelHead *emptied)
{
    for (guint i = 0; i < removal->heads->len; i++) {
        ChannelHead *head = removal->heads->pdata[i];
        if (head != emptied && !emptied->store->code &&
            g_str_equal(head->platform, emptied->platform))
            history_retire(head->history, &emptied->file->current);
    }
}

static gboolean withdraw(const Removal *removal, ChannelHead *head, GError **error)
{
    const char *version = removal->version;
    head->may_go_back = TRUE; /* the guards below are this command's own */
    if (head->file->next && g_str_equal(head->file->next->release.version, version)) {
        if (!repository_guard(removal->repository, error,
                              _("%s is the next release of channel %s for %s, so its rollout or "
                                "schedule would end. Use “rollout --drop” first."),
                              version, head->channel, head->platform))
            return FALSE;
        channel_head_drop_next(head, repository_now(removal->repository));
    }
    if (g_str_equal(head->file->current.version, version) && !step_down(removal, head, error))
        return FALSE;
    for (guint i = head->history->releases->len; i > 0; i--)
        if (g_str_equal(g_array_index(head->history->releases, ReleaseRef, i - 1).version, version))
            channel_head_retire(head, i - 1);
    return TRUE;
}

/* A patch holds differences from the old bytes, or makes them, and so gives them away. */
static gboolean drop_patches(const Removal *removal, ChannelHead *head, const ReleaseRef *release,
                             GError **error)
{
    Progress *progress = repository_progress(removal->repository);
    if (g_hash_table_contains(removal->builds, &release->manifest))
        progress_notice(progress, "same-build",
                        _("%s on channel %s is the same build, so its files stay until that "
                          "version is removed too."),
                        release->version, head->channel);
    g_autoptr(Record) record = repo_read_record(&head->store->source, release, progress, error);
    if (!record)
        return FALSE;
    guint before = record->patches->len;
    for (guint i = before; i > 0; i--) {
        const RecordPatch *patch = record->patches->pdata[i - 1];
        const Digest *build = record_patch_is_install(patch) ? &patch->to.id : &patch->from;
        if (!digest_equal(build, PATCH_FROM_NOTHING) &&
            g_hash_table_contains(removal->builds, build))
            g_ptr_array_remove_index(record->patches, i - 1);
    }
    if (record->patches->len == before)
        return TRUE;
    g_autoptr(GBytes) bytes = record_write(record);
    g_auto(Blob) blob = {0};
    if (!object_store_put_blob(head->store, bytes, &blob, progress, error))
        return FALSE;
    channel_head_set_record(head, record->version, &blob);
    return TRUE;
}

/* In memory, so that a refusal leaves nothing written. */
static gboolean withdraw_all(const Removal *removal, Removed *removed, GError **error)
{
    for (guint i = 0; i < removal->heads->len; i++) {
        ChannelHead *head = removal->heads->pdata[i];
        if (!channel_head_find(head, removal->version))
            continue;
        if (!repository_check_key(removal->repository, head->channel, error) ||
            !withdraw(removal, head, error))
            return FALSE;
        if (!g_ptr_array_find(removal->emptied, head, NULL))
            g_ptr_array_add(removed->heads, head);
    }
    for (guint i = 0; i < removal->emptied->len; i++)
        keep_name_elsewhere(removal, removal->emptied->pdata[i]);
    for (guint i = 0; i < removal->emptied->len; i++)
        g_ptr_array_remove(removal->heads, removal->emptied->pdata[i]);
    return TRUE;
}

static gboolean commit_withdrawal(const Removal *removal, GError **error)
{
    Repository *repository = removal->repository;
    for (guint i = 0; i < removal->heads->len; i++) {
        g_autoptr(GPtrArray) releases = channel_head_releases(removal->heads->pdata[i]);
        for (guint r = 0; r < releases->len; r++)
            if (!drop_patches(removal, removal->heads->pdata[i], releases->pdata[r], error))
                return FALSE;
    }
    /* The commit passes by a channel head that is not loaded. */
    for (guint i = 0; i < removal->emptied->len; i++) {
        ChannelHead *head = removal->emptied->pdata[i];
        g_clear_pointer(&head->history, history_free);
    }
    if (!repository_commit(repository, error))
        return FALSE;
    for (guint i = 0; i < removal->emptied->len; i++)
        if (!removals_note_head(removal->emptied->pdata[i], repository_progress(repository),
                                error) ||
            !channels_remove_head(repository, removal->emptied->pdata[i], error))
            return FALSE;
    return TRUE;
}

/* A locked release may lean on the old packs, and have a patch from the removed build. */
static gboolean repack_locked(Repository *repository, ChannelHead *head, GError **error)
{
    const RolloutOptions unchanged = {.percent = -1, .patches = 1, .effort = EFFORT_FULL};
    const ReleaseRef *next = &head->file->next->release;
    g_auto(Publish) publish = publish_start(repository, &unchanged);
    if (!object_store_drain(head->store, repository_progress(repository), error) ||
        !locks_open(repository, head, error))
        return FALSE;
    /* Its next table would take over this list, and so keep the removed build's objects. */
    g_array_set_size(head->locked->stored->table->shared, 0);
    return publish_check(&publish, head, next->version, &next->manifest, error) &&
           publish_offer_copy(&publish, head, next, head, error);
}

static gboolean purge(Repository *repository, Removed *removed, GError **error)
{
    const GPtrArray *stores = repository_catalog(repository)->stores;
    for (guint i = 0; i < stores->len; i++)
        if (!repack_store(repository, stores->pdata[i], error))
            return FALSE;
    const GPtrArray *heads = repository_catalog(repository)->heads;
    for (guint i = 0; i < heads->len; i++)
        if (channel_head_has_lock(heads->pdata[i], NULL) &&
            !repack_locked(repository, heads->pdata[i], error))
            return FALSE;
    const PruneOptions at_once = {.grace = 0};
    g_auto(Pruned) pruned = {0};
    if (!repository_commit(repository, error) || !prune_run(repository, &at_once, &pruned, error))
        return FALSE;
    removed->deleted = pruned.deleted;
    return TRUE;
}

gboolean remove_run(Repository *repository, const char *version, Removed *removed, GError **error)
{
    *removed = (Removed){g_ptr_array_new()};
    g_auto(Removal) removal = {repository, version, g_ptr_array_new(), g_ptr_array_new(),
                               g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL)};
    g_autoptr(GPtrArray) all = catalog_select(repository_catalog(repository), NULL, NULL, error);
    if (!all)
        return FALSE;
    for (guint i = 0; i < all->len; i++) {
        if (lookup_is_game(all->pdata[i])) {
            g_ptr_array_add(removal.heads, all->pdata[i]);
            note_builds(&removal, all->pdata[i]);
        }
    }
    g_autoptr(json_t) removals =
        removals_read(repository_storage(repository), repository_progress(repository), error);
    if (!removals)
        return FALSE;
    g_autofree char *key = find_mark_key(&removal, removals);
    if (!key)
        return lookup_fail(repository, version, NULL, error);

    if (!withdraw_all(&removal, removed, error) || !raise_mark(&removal, key, error) ||
        !commit_withdrawal(&removal, error))
        return FALSE;
    return storage_is_dry_run(repository_storage(repository)) ||
           (purge(repository, removed, error) && raise_mark(&removal, key, error));
}
