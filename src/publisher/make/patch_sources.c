#include "publisher/make/patch_sources.h"

#include "fetch/documents.h"
#include "publisher/make/costs.h"
#include "publisher/make/install_patch.h"
#include "publisher/make/patch.h"

#include <string.h>

#define FULL_SOURCES 8
#define NEAR_SOURCES 3
/* The smallest variant takes several times as long to make. Over this, only the nearest gets it. */
#define SMALL_CHANGE_BYTES (32u << 20)
/* Where the farthest near patch is this part of a first install, chains do not pay. */
#define SATURATED_PART 4

typedef struct {
    Repository *repository;
    const ChannelHead *head;
    SourceEffort effort;
    GPtrArray *sources; /* ReleaseRef: the channel head's other builds, newest first */
    Release *release;
    ContentCache *cache;
    GPtrArray *twins; /* Record: the object store's other records of the same build */
    Downloads *downloads;
    const Digest *always;    /* a build that gets a patch even if chunks are smaller; or NULL */
    GArray *orders;          /* PatchOrder: those that wait for their batch to fill */
    GHashTable *chunk_costs; /* Digest -> UpdateCost, of each build that a patch was made from */
} SourceSearch;

guint patch_sources_usual(SourceEffort effort)
{
    return effort == EFFORT_FULL ? FULL_SOURCES : effort == EFFORT_QUICK ? 1 : NEAR_SOURCES;
}

static void route_free(gpointer data)
{
    UpdateCost *route = data;
    g_free(route->from);
    g_free(route);
}

/* With no bytes when the record has no patch from there. */
static UpdateCost cost_of_patches(const Record *record, const Digest *from)
{
    const RecordPatch *plain = record_plainest(record, from);
    if (!plain)
        return (UpdateCost){0};
    UpdateCost cost = {NULL, TRUE, plain->bytes, record_smallest(record, from)->bytes};
    memcpy(cost.component_bytes, plain->component_bytes, sizeof cost.component_bytes);
    return cost;
}

static UpdateCost cost_of_install(const Record *record)
{
    const RecordPatch *patch = record_plainest(record, PATCH_FROM_NOTHING);
    if (!patch)
        return (UpdateCost){.bytes = record->install_bytes, .smallest = record->install_bytes};
    UpdateCost cost = cost_of_patches(record, PATCH_FROM_NOTHING);
    UpdateCost onward = patch->to.size ? cost_of_patches(record, &patch->to.id) : (UpdateCost){0};
    cost.bytes += onward.bytes;
    cost.smallest += onward.smallest;
    for (guint i = 0; i < MAX_COMPONENTS; i++)
        cost.component_bytes[i] += onward.component_bytes[i];
    return cost;
}

static Downloads *downloads_new(const Record *record)
{
    Downloads *downloads = g_new0(Downloads, 1);
    downloads->version = g_strdup(record->version);
    downloads->size = record->size;
    downloads->files = record->files;
    downloads->install_bytes = record->install_bytes;
    downloads->install = cost_of_install(record);
    downloads->components = g_array_copy(record->components);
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
    UpdateCost route = cost_of_patches(record, &from->manifest);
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
    g_array_unref(downloads->components);
    g_free(downloads->version);
    g_free(downloads);
}

static UpdateCost chunk_route(const Release *release, const Release *old)
{
    g_autoptr(Layout) whole = layout_whole(release->manifest);
    g_autofree guint64 *costs = g_new0(guint64, whole->count + 1);
    UpdateCost route = {0};
    route.smallest = route.bytes = costs_of_chunks(release, old, whole, NULL, costs);
    costs_of_components(whole, costs, route.component_bytes);
    return route;
}

/* A patch depends only on its two builds, and was tested when it was made. */
static gboolean take_patch_of(const SourceSearch *search, const Record *twin, const Digest *from,
                              DeltaEffort least)
{
    Record *record = search->release->record;
    guint before = record->patches->len;
    for (guint i = 0; i < twin->patches->len; i++) {
        const RecordPatch *patch = twin->patches->pdata[i];
        if (!digest_equal(&patch->from, from))
            continue;
        if ((patch->plain_only && least == DELTA_BOTH_VARIANTS) ||
            !patch_is_intact(search->release->store, patch,
                             repository_progress(search->repository))) {
            g_ptr_array_set_size(record->patches, (gint)before);
            return FALSE;
        }
        patch_add_copy(record, patch);
    }
    return record->patches->len > before;
}

static gboolean take_patch(const SourceSearch *search, const Digest *from, DeltaEffort least)
{
    for (guint i = 0; i < search->twins->len; i++)
        if (take_patch_of(search, search->twins->pdata[i], from, least))
            return TRUE;
    return FALSE;
}

/* A twin with both variants comes first. Only a full effort adds the smallest to a plain one. */
static gboolean find_route(const SourceSearch *search, const ReleaseRef *from, DeltaEffort effort)
{
    gboolean needs_both = effort == DELTA_BOTH_VARIANTS && search->effort == EFFORT_FULL;
    return take_patch(search, &from->manifest, DELTA_BOTH_VARIANTS) ||
           (!needs_both && take_patch(search, &from->manifest, DELTA_PLAIN_ONLY));
}

static void order_clear(gpointer data)
{
    PatchOrder *order = data;
    release_free(order->old);
    g_clear_error(&order->damage);
}

static void tell_of_damage(const SourceSearch *search, const char *version, const GError *damage)
{
    progress_notice(repository_progress(search->repository), "no-patch",
                    _("There is no patch from %s, so its players will download chunks. %s"),
                    version, damage->message);
}

static gboolean make_ordered(const SourceSearch *search, GError **error)
{
    PatchOrder *orders = (PatchOrder *)search->orders->data;
    if (!patch_make(search->release, orders, search->orders->len, search->cache,
                    repository_progress(search->repository), error))
        return FALSE;
    for (guint i = 0; i < search->orders->len; i++) {
        if (!orders[i].damage)
            continue;
        tell_of_damage(search, orders[i].old->record->version, orders[i].damage);
        g_hash_table_remove(search->chunk_costs, &orders[i].old->manifest->id);
    }
    g_array_set_size(search->orders, 0);
    return TRUE;
}

/* A patch that has to be made is there only after make_ordered. */
static gboolean provide_route(const SourceSearch *search, const ReleaseRef *from,
                              DeltaEffort effort, GError **error)
{
    if (find_route(search, from, effort))
        return TRUE;
    g_autoptr(GError) cause = NULL;
    Release *old =
        release_read(search->release->store, from, repository_progress(search->repository), &cause);
    if (!old && !fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    if (!old) {
        tell_of_damage(search, from->version, cause);
        return TRUE;
    }
    UpdateCost chunks = chunk_route(search->release, old);
    g_hash_table_insert(search->chunk_costs, (gpointer)&from->manifest,
                        g_memdup2(&chunks, sizeof chunks));
    g_clear_pointer(&old->chunks, g_array_unref); /* the diff needs the memory */
    Comparison *changes = search->downloads->changes;
    gboolean is_needed = search->always && digest_equal(search->always, &from->manifest);
    PatchOrder order = {old, is_needed ? G_MAXUINT64 : chunks.bytes, effort,
                        changes && digest_equal(&changes->old->id, &from->manifest) ? changes
                                                                                    : NULL};
    g_array_append_val(search->orders, order);
    return search->orders->len < patch_batch_size() || make_ordered(search, error);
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

/*
 * The one far patch starts 16, 24, … 72 releases back, and then 16 again. With the eight near ones,
 * that joins releases 100 apart in four steps. Gives a place in the sources, or G_MAXUINT for none.
 */
static guint far_source(const SourceSearch *search, guint recent)
{
    if (search->effort != EFFORT_FULL || recent < FULL_SOURCES)
        return G_MAXUINT;
    const Record *record = search->release->record;
    const ReleaseRef *farthest = search->sources->pdata[recent - 1];
    const RecordPatch *patch = record_plainest(record, &farthest->manifest);
    if (!patch || patch->bytes > record->install_bytes / SATURATED_PART)
        return G_MAXUINT;
    const History *history = search->head->history;
    guint earlier = history->releases->len + history->retired->len -
                    (history_find(history, record->version) != NULL);
    return FULL_SOURCES * (2 + earlier % FULL_SOURCES) - 1;
}

static gboolean change_is_small(const SourceSearch *search)
{
    const RepoSource *source = &search->release->store->source;
    Progress *progress = repository_progress(search->repository);
    g_autoptr(Record) record = repo_read_record(source, search->sources->pdata[0], progress, NULL);
    g_autoptr(Manifest) old = record ? repo_read_manifest(source, record, progress, NULL) : NULL;
    g_autoptr(Layout) held = layout_patch_source(old);
    g_autoptr(Layout) changed = layout_patch_output(search->release->manifest, held);
    return changed->size <= SMALL_CHANGE_BYTES;
}

/* The first `recent` sources get a patch in any case. Few players have any but the nearest. */
static gboolean provide_routes(const SourceSearch *search, guint recent, GError **error)
{
    guint near = (recent > 1 && change_is_small(search) ? NEAR_SOURCES : 1) +
                 channel_head_next_has_started(search->head, repository_now(search->repository));
    DeltaEffort best = search->effort == EFFORT_QUICK ? DELTA_PLAIN_ONLY : DELTA_BOTH_VARIANTS;
    for (guint i = 0; i < recent; i++) {
        if (!provide_route(search, search->sources->pdata[i], i < near ? best : DELTA_HASTY, error))
            return FALSE;
    }
    if (!make_ordered(search, error))
        return FALSE;
    guint far = far_source(search, recent);
    for (guint i = recent; i < search->sources->len; i++) {
        const ReleaseRef *from = search->sources->pdata[i];
        if (i != far)
            find_route(search, from, DELTA_PLAIN_ONLY);
        else if (!provide_route(search, from, DELTA_HASTY, error))
            return FALSE;
    }
    return make_ordered(search, error);
}

static void list_routes(const SourceSearch *search)
{
    for (guint i = 0; i < search->sources->len; i++) {
        const ReleaseRef *from = search->sources->pdata[i];
        const UpdateCost *chunks = g_hash_table_lookup(search->chunk_costs, &from->manifest);
        if (!add_patch_route(search->downloads, search->release->record, from) && chunks)
            add_route(search->downloads, from, *chunks);
    }
    search->downloads->install = cost_of_install(search->release->record);
}

/* `remove` retires a build too, and does not reach into a locked release's record. */
static gboolean has_had_build(const SourceSearch *search, const Digest *build)
{
    const GArray *retired = search->head->history->retired;
    for (guint i = 0; !search->always && i < retired->len; i++)
        if (digest_equal(&g_array_index(retired, RetiredName, i).manifest, build))
            return TRUE;
    return g_ptr_array_find_with_equal_func(search->sources, &(ReleaseRef){.manifest = *build},
                                            same_build, NULL);
}

/* A first install must not go through a build that only another channel has had. */
static gboolean find_install(const SourceSearch *search)
{
    for (guint i = 0; i < search->twins->len; i++) {
        const Record *twin = search->twins->pdata[i];
        const RecordPatch *patch = record_plainest(twin, PATCH_FROM_NOTHING);
        gboolean leads_here =
            patch &&
            (!patch->to.size || (has_had_build(search, &patch->to.id) &&
                                 (record_plainest(search->release->record, &patch->to.id) ||
                                  take_patch_of(search, twin, &patch->to.id, DELTA_PLAIN_ONLY))));
        if (leads_here && take_patch_of(search, twin, PATCH_FROM_NOTHING, DELTA_PLAIN_ONLY))
            return TRUE;
    }
    return FALSE;
}

static gboolean provide_install(const SourceSearch *search, GError **error)
{
    Release *release = search->release;
    if (find_install(search) || search->effort != EFFORT_FULL || !install_patch_pays(release))
        return TRUE;
    g_autoptr(InstallBase) base = install_base_find(search->repository, search->head,
                                                    search->sources, release, search->cache, error);
    if (!base)
        return FALSE;
    const ReleaseRef *through = install_base_to_go_through(base);
    if (through && !record_plainest(release->record, &through->manifest) &&
        !(provide_route(search, through, DELTA_PLAIN_ONLY, error) && make_ordered(search, error)))
        return FALSE;
    Progress *progress = repository_progress(search->repository);
    g_autoptr(GError) cause = NULL;
    if (install_patch_add(release, base, search->cache, progress, &cause))
        return TRUE;
    if (!fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    progress_notice(
        progress, "no-patch",
        _("There is no patch for a first install, so new players will download chunks. %s"),
        cause->message);
    return TRUE;
}

static guint rank_of(const GPtrArray *sources, const RecordPatch *patch)
{
    guint rank = sources->len + record_patch_is_install(patch);
    const ReleaseRef from = {.manifest = patch->from};
    g_ptr_array_find_with_equal_func((GPtrArray *)sources, &from, same_build, &rank);
    return rank;
}

/* A fixed order, so that a command that is run again writes the same record. */
static int by_source(gconstpointer a, gconstpointer b, gpointer sources)
{
    return (int)rank_of(sources, *(RecordPatch *const *)a) -
           (int)rank_of(sources, *(RecordPatch *const *)b);
}

Downloads *patch_sources_make(Repository *repository, const ChannelHead *head, Release *release,
                              guint count, SourceEffort effort, ContentCache *cache, GError **error)
{
    g_autoptr(Downloads) downloads = downloads_new(release->record);
    g_autoptr(GPtrArray) twins = read_twins(repository, head, release);
    /* Of a locked release, only a patch can be downloaded ahead. */
    gboolean is_locked = release->store != head->store;
    guint least = MAX(count, (guint)is_locked);
    const Digest *target = &release->manifest->id;
    g_autoptr(GPtrArray) recent = choose_sources(head, target, least, repository_now(repository));
    g_autoptr(GPtrArray) sources =
        choose_sources(head, target, least ? PATCH_SOURCES_MAX : 0, repository_now(repository));
    downloads->changes = compare_with_live(head, release, repository_progress(repository));
    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(PatchOrder));
    g_array_set_clear_func(orders, order_clear);
    g_autoptr(GHashTable) chunk_costs =
        g_hash_table_new_full(digest_hash, digest_equal, NULL, g_free);
    const SourceSearch search = {
        .repository = repository,
        .head = head,
        .effort = effort,
        .sources = sources,
        .release = release,
        .cache = cache,
        .twins = twins,
        .downloads = downloads,
        .always = is_locked ? &head->file->current.manifest : NULL,
        .orders = orders,
        .chunk_costs = chunk_costs,
    };
    g_ptr_array_set_size(release->record->patches, 0);
    if (!provide_routes(&search, recent->len, error) || (count && !provide_install(&search, error)))
        return NULL;
    g_ptr_array_sort_with_data(release->record->patches, by_source, sources);
    list_routes(&search);
    /* A patch that was found, and not made, lies in the object store. */
    if (downloads->changes && !downloads->changes->is_patch &&
        !comparison_price_patch(downloads->changes, release->record, release->store,
                                repository_progress(repository), NULL))
        g_clear_pointer(&downloads->changes, comparison_free);
    return g_steal_pointer(&downloads);
}
