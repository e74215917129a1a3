#include "publisher/ops/unlock.h"

#include "base/units.h"
#include "fetch/documents.h"
#include "publisher/ops/news_edit.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/reachable.h"

gboolean unlock_is_due(const ChannelHead *head, gint64 now)
{
    return channel_head_has_lock(head, NULL) && head->file->next->start <= now;
}

GPtrArray *unlock_list(const Repository *repository, const char *channel, GError **error)
{
    const Catalog *catalog = repository_catalog(repository);
    if (channel && !catalog_find_head(catalog, channel, NULL))
        return catalog_fail_no_head(catalog, channel, NULL, error);
    GPtrArray *heads = g_ptr_array_new();
    for (guint i = 0; i < catalog->heads->len; i++) {
        ChannelHead *head = catalog->heads->pdata[i];
        if (channel_head_has_lock(head, NULL) && (!channel || g_str_equal(head->channel, channel)))
            g_ptr_array_add(heads, head);
    }
    return heads;
}

static gboolean store_plain(const LockedStore *locked, const Digest *object, Progress *progress,
                            GError **error)
{
    g_autoptr(GBytes) bytes = object_store_get(locked->view, object, progress, error);
    Digest name;
    return bytes && object_store_put(locked->real, bytes, &name, progress, error);
}

static gboolean store_plain_blob(const LockedStore *locked, const Blob *blob, Progress *progress,
                                 GError **error)
{
    for (guint i = 0; i < blob->count; i++)
        if (!store_plain(locked, &blob->parts[i].hash, progress, error))
            return FALSE;
    return TRUE;
}

/* Launchers read the notes and their pictures from plain objects, so those go out with the key. */
static gboolean publish_notes(const ChannelHead *head, Progress *progress, GError **error)
{
    const ReleaseRef *release = &head->file->next->release;
    g_autoptr(Record) record =
        repo_read_record(&head->locked->view->source, release, progress, error);
    if (!record)
        return FALSE;
    for (guint i = 0; i < pictures_count(record->pictures); i++) {
        const Picture *picture = record->pictures->pdata[i];
        if (!store_plain_blob(head->locked, &picture->object, progress, error))
            return FALSE;
    }
    return store_plain_blob(head->locked, &release->record, progress, error);
}

static gboolean publish_key(Repository *repository, ChannelHead *head, GError **error)
{
    NextRelease *next = head->file->next;
    gint64 now = repository_now(repository);
    if (next->lock->key)
        return TRUE;
    if (next->start > now)
        progress_notice(repository_progress(repository), "forced",
                        _("Going on because of --force: %s was to stay locked until %s."),
                        next->release.version, units_iso(next->start).text);
    if (!publish_notes(head, repository_progress(repository), error) ||
        !news_edit_release(repository, head, now, error))
        return FALSE;
    next->lock->key = g_strdup(secret_hex(&head->locked->key).text);
    next->release.date = now;
    next->start = 0;
    /* Any step back was asked for when the release was scheduled. */
    head->may_go_back = TRUE;
    /* Without this command nobody would get it, so the summary shows no later change. */
    g_clear_pointer(&head->before->next, next_release_free);
    return TRUE;
}

static gboolean make_plain(Repository *repository, ChannelHead *head, GError **error)
{
    const LockedStore *locked = head->locked;
    Progress *progress = repository_progress(repository);
    g_autoptr(Reachable) reachable =
        reachable_walk_release(locked->view, &head->file->next->release, NULL, progress, error);
    if (!reachable)
        return FALSE;
    guint64 total = 0;
    for (guint i = 0; i < locked->stored->objects->len; i++)
        total += g_array_index(locked->stored->objects, LockedObject, i).size;
    progress_begin(progress, PHASE_UPLOAD, total);

    GHashTableIter each;
    gpointer name = NULL;
    g_hash_table_iter_init(&each, reachable->objects);
    while (!storage_is_dry_run(head->store->storage) &&
           g_hash_table_iter_next(&each, &name, NULL)) {
        const LockedObject *object = locked_objects_find(locked->stored, name);
        if ((object || locked_store_has_written(locked, name)) &&
            !store_plain(locked, name, progress, error))
            return FALSE;
        progress_add(progress, object ? object->size : 0);
    }
    channel_head_end_lock(head, repository_now(repository));
    return TRUE;
}

static gboolean open_head(Repository *repository, ChannelHead *head, GError **error)
{
    return repository_check_key(repository, head->channel, error) &&
           catalog_load_head(repository_catalog(repository), head, error) &&
           locks_open(repository, head, error);
}

/* Forcing is for one release, and must not let out another channel's along with it. */
static gboolean check_one_channel(const GPtrArray *heads, gint64 now, GError **error)
{
    const char *first = NULL;
    for (guint i = 0; i < heads->len; i++) {
        const ChannelHead *head = heads->pdata[i];
        if (unlock_is_due(head, now))
            continue;
        if (first && !g_str_equal(first, head->channel))
            return fail(error, FAIL_USAGE,
                        _("Channels %s and %s both have a locked release. Choose with --channel."),
                        first, head->channel);
        first = head->channel;
    }
    return TRUE;
}

gboolean unlock_run(Repository *repository, const char *channel, GPtrArray *opened, GError **error)
{
    gint64 now = repository_now(repository);
    gboolean forced = repository_is_forced(repository);
    g_autoptr(GPtrArray) heads = unlock_list(repository, channel, error);
    if (!heads || (forced && !check_one_channel(heads, now, error)))
        return FALSE;
    g_autoptr(GError) first = NULL;
    for (guint i = 0; i < heads->len; i++)
        if ((forced || unlock_is_due(heads->pdata[i], now)) &&
            open_head(repository, heads->pdata[i], first ? NULL : &first))
            g_ptr_array_add(opened, heads->pdata[i]);

    static gboolean (*const steps[])(Repository *, ChannelHead *, GError **) = {publish_key,
                                                                                make_plain};
    for (gsize step = 0; opened->len && step < G_N_ELEMENTS(steps); step++) {
        for (guint i = 0; i < opened->len; i++)
            if (!steps[step](repository, opened->pdata[i], error))
                return FALSE;
        if (!repository_commit(repository, error))
            return FALSE;
    }
    return !first || fail_with(error, &first);
}
