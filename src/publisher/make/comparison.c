#include "publisher/make/comparison.h"

#include "publisher/make/costs.h"

#include <string.h>

static const ManifestEntry *find_file(const Manifest *manifest, const char *path)
{
    const ManifestEntry *entry = manifest_find(manifest, path);
    return entry && entry->type != ENTRY_FOLDER ? entry : NULL;
}

const char *comparison_component_of(const Manifest *manifest, const ManifestEntry *entry)
{
    return entry->component ? manifest_component(manifest, entry->component - 1)->name : NULL;
}

static gboolean differs(const Comparison *comparison, const ManifestEntry *a,
                        const ManifestEntry *b)
{
    return g_strcmp0(comparison_component_of(comparison->old, a),
                     comparison_component_of(comparison->new, b)) != 0 ||
           a->type != b->type || !digest_equal(&a->hash, &b->hash) ||
           a->executable != b->executable || a->keep != b->keep ||
           g_strcmp0(a->target, b->target) != 0;
}

static void add_change(Comparison *comparison, FileChangeKind kind, const ManifestEntry *entry,
                       const ManifestEntry *before)
{
    FileChange change = {kind, entry, before};
    g_array_append_val(comparison->files, change);
}

/* Digest -> GQueue of the entries with that content whose paths the new release lacks. */
static GHashTable *find_gone(const Comparison *comparison)
{
    GHashTable *gone =
        g_hash_table_new_full(digest_hash, digest_equal, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < comparison->old->count; i++) {
        const ManifestEntry *entry = &comparison->old->entries[i];
        if (entry->type == ENTRY_FOLDER || find_file(comparison->new, entry->path))
            continue;
        if (!g_hash_table_contains(gone, &entry->hash))
            g_hash_table_insert(gone, (gpointer)&entry->hash, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(gone, &entry->hash), (gpointer)entry);
    }
    return gone;
}

static void list_changes(Comparison *comparison)
{
    g_autoptr(GHashTable) gone = find_gone(comparison);
    for (guint i = 0; i < comparison->new->count; i++) {
        const ManifestEntry *entry = &comparison->new->entries[i];
        if (entry->type == ENTRY_FOLDER)
            continue;
        const ManifestEntry *before = find_file(comparison->old, entry->path);
        GQueue *origins = entry->size ? g_hash_table_lookup(gone, &entry->hash) : NULL;
        if (before && differs(comparison, before, entry))
            add_change(comparison, FILE_CHANGED, entry, before);
        else if (!before && origins && origins->length)
            add_change(comparison, FILE_MOVED, entry, g_queue_pop_head(origins));
        else if (!before)
            add_change(comparison, FILE_ADDED, entry, NULL);
    }
    GHashTableIter iter;
    gpointer left = NULL;
    g_hash_table_iter_init(&iter, gone);
    while (g_hash_table_iter_next(&iter, NULL, &left))
        for (const GList *item = ((GQueue *)left)->head; item; item = item->next)
            add_change(comparison, FILE_REMOVED, item->data, NULL);
}

static gsize place_of(const Layout *whole, const ManifestEntry *entry)
{
    return (gsize)(layout_find(whole, &entry->hash) - whole->contents);
}

/* A keep file that the player has already is not downloaded, whatever the release holds. */
static gboolean *find_wanted(const Comparison *comparison, const Layout *whole)
{
    gboolean *wanted = g_new0(gboolean, whole->count + 1);
    for (guint i = 0; i < comparison->new->count; i++) {
        const ManifestEntry *entry = &comparison->new->entries[i];
        if (entry->size && !(entry->keep && find_file(comparison->old, entry->path)))
            wanted[place_of(whole, entry)] = TRUE;
    }
    return wanted;
}

static int by_path(gconstpointer left, gconstpointer right)
{
    const FileChange *a = left, *b = right;
    return strcmp(a->entry->path, b->entry->path);
}

static int largest_first(gconstpointer left, gconstpointer right)
{
    const FileChange *a = left, *b = right;
    return a->download != b->download ? (a->download < b->download ? 1 : -1) : by_path(a, b);
}

/* A content travels once, so of the files that share it the first pays. */
static void charge_files(Comparison *comparison, const Layout *whole, guint64 *costs)
{
    comparison->overhead = comparison->download;
    memset(comparison->component_bytes, 0, sizeof comparison->component_bytes);
    costs_of_components(whole, costs, comparison->component_bytes);
    g_array_sort(comparison->files, by_path);
    for (guint i = 0; i < comparison->files->len; i++) {
        FileChange *change = &g_array_index(comparison->files, FileChange, i);
        if (change->kind == FILE_REMOVED || !change->entry->size)
            continue;
        guint64 *cost = &costs[place_of(whole, change->entry)];
        change->download = *cost;
        comparison->overhead -= *cost;
        *cost = 0;
    }
    g_array_sort(comparison->files, largest_first);
}

Comparison *comparison_new(const Release *old, const Release *release)
{
    Comparison *comparison = g_new0(Comparison, 1);
    comparison->from = g_strdup(old->record->version);
    comparison->to = g_strdup(release->record->version);
    comparison->old = manifest_ref(old->manifest);
    comparison->new = manifest_ref(release->manifest);
    comparison->files = g_array_new(FALSE, FALSE, sizeof(FileChange));
    if (digest_equal(&old->manifest->id, &release->manifest->id))
        return comparison;
    list_changes(comparison);

    g_autoptr(Layout) whole = layout_whole(release->manifest);
    g_autofree gboolean *wanted = find_wanted(comparison, whole);
    g_autofree guint64 *costs = g_new0(guint64, whole->count + 1);
    comparison->download = costs_of_chunks(release, old, whole, wanted, costs);
    charge_files(comparison, whole, costs);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_array_unref(comparison->files);
    manifest_unref(comparison->new);
    manifest_unref(comparison->old);
    g_free(comparison->to);
    g_free(comparison->from);
    g_free(comparison);
}

gboolean comparison_price_patch(Comparison *comparison, const Record *record,
                                const ObjectStore *store, Progress *progress, GError **error)
{
    StoredPatch stored = {store, NULL, comparison->old, comparison->new};
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (digest_equal(&patch->from, &comparison->old->id) &&
            (!stored.patch || patch->bytes > stored.patch->bytes))
            stored.patch = patch;
    }
    if (!stored.patch)
        return TRUE;
    g_autoptr(Layout) whole = layout_whole(comparison->new);
    g_autofree gboolean *wanted = find_wanted(comparison, whole);
    g_autofree guint64 *costs = g_new0(guint64, whole->count + 1);
    guint64 bytes = 0;
    if (!costs_of_patch(&stored, whole, wanted, costs, &bytes, progress, error))
        return FALSE;
    comparison->is_patch = TRUE;
    comparison->download = bytes;
    charge_files(comparison, whole, costs);
    return TRUE;
}
