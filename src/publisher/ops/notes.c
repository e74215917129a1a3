#include "publisher/ops/notes.h"

#include "publisher/make/lock.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/picture_objects.h"

static gboolean correct_head(Repository *repository, ChannelHead *head, const char *version,
                             const Notes *notes, GError **error)
{
    Progress *progress = repository_progress(repository);
    if (!repository_check_key(repository, head->channel, error))
        return FALSE;
    g_autoptr(Release) release =
        locks_read_release(repository, head, channel_head_find(head, version), error);
    if (!release)
        return FALSE;
    Record *record = release->record;
    notes_merge_into(notes, &record->notes, &record->pictures);
    g_auto(ReleaseRef) reference = {0};
    if (!picture_objects_store(record->pictures, release->store, release->store, progress, error) ||
        !release_store(release, &reference, progress, error))
        return FALSE;
    channel_head_set_record(head, version, &reference.record);
    return !channel_head_has_lock(head, version) || lock_store(repository, head, error);
}

GPtrArray *notes_correct(Repository *repository, const ReleaseSelector *selector,
                         const Notes *notes, gboolean *changed, GError **error)
{
    g_autoptr(GPtrArray) heads = catalog_select(repository_catalog(repository), selector->channel,
                                                selector->platform, error);
    if (!heads)
        return NULL;
    g_autoptr(GPtrArray) corrected = g_ptr_array_new();
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        /* The launcher numbers its releases apart from the game. */
        if (!channel_head_find(head, selector->version) ||
            (!selector->channel && g_str_equal(head->channel, CHANNEL_LAUNCHER)))
            continue;
        if (!correct_head(repository, head, selector->version, notes, error))
            return NULL;
        *changed |= channel_head_is_changed(head);
        g_ptr_array_add(corrected, head);
    }
    if (!corrected->len)
        return fail_null(error, FAIL_USAGE,
                         _("Version %s was not found. “outrider-publish status” shows the "
                           "channels and their releases."),
                         selector->version);
    return repository_commit(repository, error) ? g_steal_pointer(&corrected) : NULL;
}
