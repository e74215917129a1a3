#include "publisher/make/pack_components.h"

#include "base/buffer.h"
#include "fetch/documents.h"

/* A page of fewer chunks costs a first install more than their entries do. */
#define LEAST_OWN_PAGE 16

static ComponentSet components_at(const Release *release, const Layout *whole, guint chunk)
{
    guint64 offset = g_array_index(release->chunks, Chunk, chunk).offset;
    return whole->contents[layout_index_at(whole, offset)].components;
}

ChunkComponents chunk_components_find(const Release *release, const Layout *whole)
{
    const Chunk *chunks = (const Chunk *)release->chunks->data;
    guint count = release->manifest->components->len ? release->chunks->len : 0;
    ComponentSet *sets = g_new0(ComponentSet, release->chunks->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < count; i++) {
        ComponentSet *first = g_hash_table_lookup(firsts, &chunks[i].hash);
        sets[i] = components_at(release, whole, i);
        if (first)
            *first = components_join(*first, sets[i]);
        else
            g_hash_table_insert(firsts, (gpointer)&chunks[i].hash, &sets[i]);
    }
    for (guint i = 0; i < count; i++)
        sets[i] = *(const ComponentSet *)g_hash_table_lookup(firsts, &chunks[i].hash);
    return (ChunkComponents){chunks, sets};
}

void chunk_components_clear(ChunkComponents *of)
{
    g_free(of->sets);
}

static int by_components(gconstpointer left, gconstpointer right, gpointer user)
{
    const ChunkComponents *of = user;
    ComponentSet a = chunk_components_of(of, *(Chunk *const *)left);
    ComponentSet b = chunk_components_of(of, *(Chunk *const *)right);
    return COMPARE(a, b);
}

void chunk_components_sort(const ChunkComponents *of, GPtrArray *chunks)
{
    g_ptr_array_sort_with_data(chunks, by_components, (gpointer)of);
}

void chunk_components_unshare(const ChunkComponents *of, const GPtrArray *shared)
{
    Chunk **chunks = (Chunk **)shared->pdata;
    g_autoptr(GHashTable) mixed = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL);
    for (guint first = 0, end = 0; first < shared->len; first = end) {
        ComponentSet set = chunk_components_of(of, chunks[first]);
        while (end < shared->len && chunk_components_of(of, chunks[end]) == set)
            end++;
        if (set && first && end < shared->len &&
            repo_pieces_are_near(&chunks[first - 1]->piece, &chunks[end]->piece))
            g_hash_table_add(mixed, g_memdup2(&chunks[end]->piece.object, sizeof(Digest)));
    }
    for (guint i = 0; g_hash_table_size(mixed) && i < shared->len; i++)
        if (g_hash_table_contains(mixed, &chunks[i]->piece.object))
            chunks[i]->piece = (Piece){0};
}

static guint run_length(const Release *release, const Layout *whole, guint first, guint end)
{
    ComponentSet set = components_at(release, whole, first);
    guint next = first + 1;
    while (next < end && components_at(release, whole, next) == set)
        next++;
    return next - first;
}

/* A long run of one component has pages of its own, which a player who lacks it never fetches. */
guint pack_page_length(const Release *release, const Layout *whole, guint first)
{
    guint end = MIN(release->chunks->len, first + CHUNK_PAGE_CHUNKS);
    for (guint at = first, run = 0; at < end; at += run) {
        run = run_length(release, whole, at, end);
        if (run >= LEAST_OWN_PAGE)
            return at == first ? run : at - first;
    }
    return end - first;
}

void pack_price_components(Release *release, const Layout *whole)
{
    const Manifest *manifest = release->manifest;
    GArray *list = release->record->components;
    g_array_set_size(list, 0);
    if (!manifest->components->len)
        return;
    RecordComponent *components = (gpointer)g_array_set_size(list, manifest->components->len)->data;
    for (guint i = 0; i < manifest->components->len; i++)
        g_strlcpy(components[i].name, manifest_component(manifest, i)->name,
                  sizeof components[i].name);
    for (guint i = 0; i < manifest->count; i++)
        if (manifest->entries[i].component)
            components[manifest->entries[i].component - 1].size += manifest->entries[i].size;

    g_auto(ChunkComponents) of = chunk_components_find(release, whole);
    g_autoptr(GHashTable) seen = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < release->chunks->len; i++) {
        Chunk *chunk = &g_array_index(release->chunks, Chunk, i);
        int sole = components_sole(of.sets[i]);
        if (sole >= 0 && g_hash_table_add(seen, &chunk->hash))
            components[sole].install_bytes += chunk->piece.size;
    }
}
