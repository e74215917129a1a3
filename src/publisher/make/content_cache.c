#include "publisher/make/content_cache.h"

#include "fetch/assembly.h"
#include "fetch/from_chunks.h"
#include "platform/fs.h"
#include "publisher/storage/scratch.h"

struct ContentCache {
    GHashTable *built;   /* Digest -> path */
    GHashTable *rebuilt; /* the same, of files that are ours to remove */
    Scratch *scratch;    /* made when first needed */
};

ContentCache *content_cache_new(void)
{
    ContentCache *cache = g_new0(ContentCache, 1);
    cache->built = g_hash_table_new_full(digest_hash, digest_equal, g_free, g_free);
    cache->rebuilt = g_hash_table_new_full(digest_hash, digest_equal, g_free, g_free);
    return cache;
}

void content_cache_free(ContentCache *cache)
{
    if (!cache)
        return;
    scratch_free(cache->scratch);
    g_hash_table_unref(cache->rebuilt);
    g_hash_table_unref(cache->built);
    g_free(cache);
}

void content_cache_add_build(ContentCache *cache, const char *folder, const Manifest *manifest)
{
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (entry->size)
            g_hash_table_insert(cache->built, g_memdup2(&entry->hash, sizeof entry->hash),
                                g_build_filename(folder, entry->path, NULL));
    }
}

static const char *find(const ContentCache *cache, const Digest *content)
{
    const char *path = g_hash_table_lookup(cache->built, content);
    return path ? path : g_hash_table_lookup(cache->rebuilt, content);
}

char *content_cache_locate(gpointer cache, const Content *content)
{
    return g_strdup(find(cache, &content->hash));
}

char *content_cache_make_folder(ContentCache *cache, GError **error)
{
    if (!cache->scratch)
        cache->scratch = scratch_new(error);
    return cache->scratch ? fs_make_temporary_folder(scratch_folder(cache->scratch), error) : NULL;
}

char *content_cache_path_in(const char *folder, const Digest *content)
{
    return g_build_filename(folder, digest_hex(content).text, NULL);
}

static void add_seeds(GPtrArray *seeds, GHashTable *files, const Layout *wanted)
{
    GHashTableIter iter;
    gpointer content = NULL, path = NULL;
    g_hash_table_iter_init(&iter, files);
    while (g_hash_table_iter_next(&iter, &content, &path))
        if (!layout_find(wanted, content))
            g_ptr_array_add(seeds, path);
}

/* Other versions of the wanted files spare a bucket's bandwidth. A folder is quicker to read. */
static GPtrArray *seeds_for(const ContentCache *cache, const ObjectStore *store,
                            const Layout *wanted)
{
    GPtrArray *seeds = g_ptr_array_new();
    if (!storage_reads_are_free(store->storage)) {
        add_seeds(seeds, cache->built, wanted);
        add_seeds(seeds, cache->rebuilt, wanted);
    }
    return seeds;
}

gboolean content_cache_rebuild(ContentCache *cache, const Release *release, const Layout *wanted,
                               Progress *progress, GError **error)
{
    g_autofree char *folder = content_cache_make_folder(cache, error);
    if (!folder)
        return FALSE;
    g_autoptr(Assembly) assembly = assembly_new(&release->store->source, release->manifest);
    for (guint i = 0; i < wanted->count; i++) {
        const Digest *content = &wanted->contents[i].hash;
        g_autofree char *path =
            find(cache, content) ? NULL : content_cache_path_in(folder, content);
        if (path)
            assembly_want(assembly, content, path);
    }
    if (!assembly_pending(assembly))
        return TRUE;
    g_autoptr(GPtrArray) seeds = seeds_for(cache, release->store, wanted);
    progress_show_as(progress, PHASE_REBUILD);
    gboolean filled = assembly_fill_from_chunks(assembly, release->record, seeds, progress, error);
    progress_show_as(progress, PHASE_IDLE);
    if (!filled)
        return FALSE;
    for (guint i = 0; i < wanted->count; i++) {
        const Digest *content = &wanted->contents[i].hash;
        if (!find(cache, content))
            g_hash_table_insert(cache->rebuilt, g_memdup2(content, sizeof *content),
                                content_cache_path_in(folder, content));
    }
    return TRUE;
}

static gboolean any_has(const GPtrArray *layouts, const Digest *content)
{
    for (guint i = 0; i < layouts->len; i++)
        if (layout_find(layouts->pdata[i], content))
            return TRUE;
    return FALSE;
}

void content_cache_trim(ContentCache *cache, const GPtrArray *layouts)
{
    GHashTableIter iter;
    gpointer content = NULL, path = NULL;
    g_hash_table_iter_init(&iter, cache->rebuilt);
    while (g_hash_table_iter_next(&iter, &content, &path))
        if (!any_has(layouts, content) && fs_remove(path, NULL))
            g_hash_table_iter_remove(&iter);
}
