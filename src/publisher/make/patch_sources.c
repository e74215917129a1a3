#include "publisher/make/patch_sources.h"

#include "fetch/documents.h"
#include "publisher/make/costs.h"
#include "publisher/make/patch.h"

typedef struct {
    Repository *repository;
    Release *release;
    ContentCache *cache;
    GPtrArray *twins; /* Record: the object store's other records of the same build */
    Downloads *downloads;
    const Digest *always; /* a build that gets a patch even if chunks are smaller; or NULL */
} SourceSearch;

static void route_free(gpointer data)
{
    UpdateCost *route = data;
    g_free(route->from);
    g_free(route);
}

static Downloads *downloads_new(const Record *record)
{
    Downloads *downloads = g_new0(Downloads, 1);
    downloads->version = g_strdup(record->version);
    downloads->size = record->size;
    downloads->files = record->files;
    downloads->install_bytes = record->install_bytes;
    downloads->routes = g_ptr_array_new_with_free_func(route_free);
    return downloads;
}

static void add_route(Downloads *downloads, const ReleaseRef *from, UpdateCost route)
{
    route.from = g_strdup(from->version);
    g_ptr_array_add(downloads->routes, g_memdup2(&route, sizeof route));
}

/* FALSE when the record has no patch from there. */
static gboolean add_patch_route(Downloads *downloads, const Record *record, const ReleaseRef *from)
{
    UpdateCost route = {.is_patch = TRUE, .smallest = G_MAXUINT64};
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (digest_equal(&patch->from, &from->manifest)) {
            route.bytes = MAX(route.bytes, patch->bytes);
            route.smallest = MIN(route.smallest, patch->bytes);
        }
    }
    if (route.bytes)
        add_route(downloads, from, route);
    return route.bytes > 0;
}

Downloads *downloads_read(const ChannelHead *head, const ReleaseRef *release, Progress *progress,
                          GError **error)
{
    g_autoptr(Record) record = repo_read_record(&head->store->source, release, progress, error);
    if (!record)
        return NULL;
    Downloads *downloads = downloads_new(record);
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    for (guint i = 0; i < releases->len; i++)
        add_patch_route(downloads, record, releases->pdata[i]);
    return downloads;
}

void downloads_free(Downloads *downloads)
{
    if (!downloads)
        return;
    comparison_free(downloads->changes);
    g_ptr_array_unref(downloads->routes);
    g_free(downloads->version);
    g_free(downloads);
}

static guint64 chunk_route_bytes(const Release *release, const Release *old)
{
    g_autoptr(Layout) whole = layout_whole(release->manifest);
    return costs_of_chunks(release, old, whole, NULL, NULL);
}

static gboolean is_intact(const ObjectStore *store, const RecordPatch *patch, Progress *progress)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (!release_list_payloads(store, patch, pieces, progress, NULL))
        return FALSE;
    pieces_normalize(pieces);
    for (guint first = 0, count = 0; first < pieces->len; first += count) {
        count = pieces_in_object(pieces, first);
        if (!object_store_holds(store, &g_array_index(pieces, Piece, first), count))
            return FALSE;
    }
    return TRUE;
}

/* A patch depends only on its two builds, and was tested when it was made. */
static gboolean take_patch_of(const SourceSearch *search, const Record *twin,
                              const ReleaseRef *from)
{
    Record *record = search->release->record;
    guint before = record->patches->len;
    for (guint i = 0; i < twin->patches->len; i++) {
        const RecordPatch *patch = twin->patches->pdata[i];
        if (!digest_equal(&patch->from, &from->manifest))
            continue;
        if (!is_intact(search->release->store, patch, repository_progress(search->repository))) {
            g_ptr_array_set_size(record->patches, (gint)before);
            return FALSE;
        }
        patch_add_copy(record, patch);
    }
    return record->patches->len > before;
}

static gboolean find_route(const SourceSearch *search, const ReleaseRef *from)
{
    for (guint i = 0; i < search->twins->len; i++)
        if (take_patch_of(search, search->twins->pdata[i], from))
            return add_patch_route(search->downloads, search->release->record, from);
    return FALSE;
}

static gboolean make_route(const SourceSearch *search, const ReleaseRef *from, GError **error)
{
    Release *release = search->release;
    Progress *progress = repository_progress(search->repository);
    g_autoptr(Release) old = release_read(release->store, from, progress, error);
    if (!old)
        return FALSE;
    guint64 chunks = chunk_route_bytes(release, old);
    g_clear_pointer(&old->chunks, g_array_unref); /* the diff needs the memory */
    Comparison *changes = search->downloads->changes;
    if (changes && !digest_equal(&changes->old->id, &from->manifest))
        changes = NULL;
    gboolean is_needed = search->always && digest_equal(search->always, &from->manifest);
    if (!patch_make(release, old, is_needed ? G_MAXUINT64 : chunks, PATCH_BOTH_VARIANTS,
                    search->cache, changes, progress, error))
        return FALSE;
    if (!add_patch_route(search->downloads, release->record, from))
        add_route(search->downloads, from, (UpdateCost){.bytes = chunks, .smallest = chunks});
    return TRUE;
}

static gboolean same_build(gconstpointer a, gconstpointer b)
{
    return digest_equal(&((const ReleaseRef *)a)->manifest, &((const ReleaseRef *)b)->manifest);
}

static GPtrArray *choose_sources(const ChannelHead *head, const Digest *target, guint count,
                                 gint64 now)
{
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    GPtrArray *sources = g_ptr_array_new();
    for (guint i = 0; i < releases->len && count; i++) {
        ReleaseRef *release = releases->pdata[i];
        gboolean is_next = head->file->next && release == &head->file->next->release;
        if (digest_equal(&release->manifest, target) ||
            (is_next && !channel_head_next_has_started(head, now)) ||
            g_ptr_array_find_with_equal_func(sources, release, same_build, NULL))
            continue;
        g_ptr_array_add(sources, release);
        count -= !is_next;
    }
    return sources;
}

static GPtrArray *read_twins(const Repository *repository, const ChannelHead *own,
                             const Release *release)
{
    GPtrArray *twins = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    Record *locked =
        release->store != own->store && channel_head_has_lock(own, release->record->version)
            ? repo_read_record(&release->store->source, &own->file->next->release,
                               repository_progress(repository), NULL)
            : NULL;
    if (locked)
        g_ptr_array_add(twins, locked);
    for (guint i = 0; i < repository_catalog(repository)->heads->len; i++) {
        const ChannelHead *head = repository_catalog(repository)->heads->pdata[i];
        g_autoptr(GPtrArray) releases =
            head->store == release->store && head->history ? channel_head_releases(head) : NULL;
        for (guint r = 0; releases && r < releases->len; r++) {
            const ReleaseRef *other = releases->pdata[r];
            Record *twin = digest_equal(&other->manifest, &release->manifest->id)
                               ? repo_read_record(&head->store->source, other,
                                                  repository_progress(repository), NULL)
                               : NULL;
            if (twin)
                g_ptr_array_add(twins, twin);
        }
    }
    return twins;
}

/* NULL when the release is live already, or the live one cannot be read. */
static Comparison *compare_with_live(const ChannelHead *head, const Release *release,
                                     Progress *progress)
{
    const ReleaseRef *current = &head->file->current;
    if (!current->version || digest_equal(&current->manifest, &release->manifest->id))
        return NULL;
    g_autoptr(Release) live = release_read(head->store, current, progress, NULL);
    return live ? comparison_new(live, release) : NULL;
}

Downloads *patch_sources_make(Repository *repository, const ChannelHead *head, Release *release,
                              guint count, ContentCache *cache, GError **error)
{
    g_autoptr(Downloads) downloads = downloads_new(release->record);
    g_autoptr(GPtrArray) twins = read_twins(repository, head, release);
    /* Of a locked release, only a patch can be downloaded ahead. */
    gboolean is_locked = release->store != head->store;
    count = MAX(count, (guint)is_locked);
    const Digest *target = &release->manifest->id;
    g_autoptr(GPtrArray) recent = choose_sources(head, target, count, repository_now(repository));
    g_autoptr(GPtrArray) sources =
        choose_sources(head, target, count ? PATCH_SOURCES_MAX : 0, repository_now(repository));
    downloads->changes = compare_with_live(head, release, repository_progress(repository));
    SourceSearch search = {repository, release,   cache,
                           twins,      downloads, is_locked ? &head->file->current.manifest : NULL};
    g_ptr_array_set_size(release->record->patches, 0);
    for (guint i = 0; i < sources->len; i++) {
        const ReleaseRef *from = sources->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (find_route(&search, from) || i >= recent->len || make_route(&search, from, &cause))
            continue;
        if (!fail_is(cause, FAIL_DAMAGED)) {
            fail_with(error, &cause);
            return NULL;
        }
        progress_notice(repository_progress(repository), "no-patch",
                        _("There is no patch from %s, so its players will download chunks. %s"),
                        from->version, cause->message);
    }
    /* A patch that was found, and not made, lies in the object store. */
    if (downloads->changes && !downloads->changes->is_patch &&
        !comparison_price_patch(downloads->changes, release->record, release->store,
                                repository_progress(repository), NULL))
        g_clear_pointer(&downloads->changes, comparison_free);
    return g_steal_pointer(&downloads);
}
