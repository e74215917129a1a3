#include "fetch/layout.h"

#include "base/buffer.h"
#include "format/selection.h"

#include <stdlib.h>

static Layout *layout_of(const Manifest *manifest, gboolean with_keep, const Layout *except)
{
    Layout *layout = g_new0(Layout, 1);
    manifest = layout->manifest = manifest ? manifest_ref(manifest->whole) : NULL;
    /* It never moves, as the table points into it. */
    layout->contents = g_new(Content, manifest ? manifest->files : 0);
    layout->groups = g_array_new(FALSE, FALSE, sizeof(LayoutGroup));
    layout->by_hash = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; manifest && i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (!entry->size || (entry->keep && !with_keep) ||
            (except && layout_find(except, &entry->hash)))
            continue;
        Content *content = (Content *)layout_find(layout, &entry->hash);
        if (content) {
            content->components = components_join(content->components, entry_components(entry));
            continue;
        }
        content = &layout->contents[layout->count++];
        *content = (Content){entry->hash, layout->size, entry->size, i, entry_components(entry)};
        layout->size += entry->size;
        g_hash_table_add(layout->by_hash, &content->hash);
    }
    return layout;
}

static int by_group(const void *left, const void *right)
{
    const Content *a = left, *b = right;
    if (a->components != b->components)
        return a->components < b->components ? -1 : 1;
    if (a->reads != b->reads)
        return a->reads < b->reads ? -1 : 1;
    return COMPARE(a->entry, b->entry);
}

static void sort_by_group(Layout *layout)
{
    g_hash_table_remove_all(layout->by_hash);
    qsort(layout->contents, layout->count, sizeof(Content), by_group);
    guint64 offset = 0;
    for (guint i = 0; i < layout->count; offset += layout->contents[i++].size) {
        layout->contents[i].offset = offset;
        g_hash_table_add(layout->by_hash, &layout->contents[i].hash);
    }
}

static Layout *in_groups(Layout *layout)
{
    gboolean is_sorted = TRUE;
    for (guint i = 1; i < layout->count && is_sorted; i++)
        is_sorted = by_group(&layout->contents[i - 1], &layout->contents[i]) < 0;
    if (!is_sorted)
        sort_by_group(layout);
    LayoutGroup *last = NULL;
    for (guint i = 0; i < layout->count; i++) {
        const Content *content = &layout->contents[i];
        if (!last || last->components != content->components || last->reads != content->reads) {
            LayoutGroup group = {content->offset, 0, content->components, content->reads};
            g_array_append_val(layout->groups, group);
            last = &g_array_index(layout->groups, LayoutGroup, layout->groups->len - 1);
        }
        last->size += content->size;
    }
    return layout;
}

/*
 * A content is made from the components of its own names, which its players had. But the best
 * source of a file that comes from another component lies there; who lacked that one takes chunks.
 */
static ComponentSet components_read(const Content *content, const Manifest *manifest,
                                    const Layout *source)
{
    const Manifest *old = source->manifest;
    ComponentSet own = manifest_map_components(manifest, content->components, old);
    if (manifest_map_components(old, own, manifest) != content->components)
        own = 0;
    const ManifestEntry *before = manifest_find(old, manifest->entries[content->entry].path);
    const Content *former = before && before->size ? layout_find(source, &before->hash) : NULL;
    if (!former || !former->components || (own && (former->components & own) == own))
        return own;
    return former->components;
}

Layout *layout_whole(const Manifest *manifest)
{
    return layout_of(manifest, TRUE, NULL);
}

Layout *layout_patch_source(const Manifest *old)
{
    return in_groups(layout_of(old, FALSE, NULL));
}

Layout *layout_patch_output(const Manifest *manifest, const Layout *source)
{
    Layout *layout = layout_of(manifest, TRUE, source);
    gboolean had_components = source->manifest && source->manifest->components->len;
    for (guint i = 0; had_components && i < layout->count; i++)
        layout->contents[i].reads = components_read(&layout->contents[i], layout->manifest, source);
    return in_groups(layout);
}

static gboolean is_base_game(const Layout *layout)
{
    return !layout->count || !layout->contents[layout->count - 1].components;
}

gboolean layout_patch_uses_components(const Layout *source, const Layout *output)
{
    return output->count && !(is_base_game(source) && is_base_game(output));
}

void layout_free(Layout *layout)
{
    if (!layout)
        return;
    g_hash_table_unref(layout->by_hash);
    g_array_unref(layout->groups);
    g_clear_pointer(&layout->manifest, manifest_unref);
    g_free(layout->contents);
    g_free(layout);
}

const Content *layout_find(const Layout *layout, const Digest *hash)
{
    G_STATIC_ASSERT(G_STRUCT_OFFSET(Content, hash) == 0);
    return g_hash_table_lookup(layout->by_hash, hash);
}

guint layout_index_at(const Layout *layout, guint64 offset)
{
    g_assert(offset < layout->size);
    guint low = 0, high = layout->count;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        if (layout->contents[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

LayoutWalk layout_walk(const Layout *layout, guint64 offset, guint64 size)
{
    return (LayoutWalk){.next = size ? &layout->contents[layout_index_at(layout, offset)] : NULL,
                        .at = offset,
                        .left = size};
}

gboolean layout_step(LayoutWalk *walk)
{
    if (!walk->left)
        return FALSE;
    walk->before += walk->size;
    walk->content = walk->next++;
    walk->offset = walk->at - walk->content->offset;
    walk->size = MIN(walk->left, walk->content->size - walk->offset);
    walk->at += walk->size;
    walk->left -= walk->size;
    return TRUE;
}
