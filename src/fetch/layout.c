#include "fetch/layout.h"

static Layout *layout_of(const Manifest *manifest, gboolean with_keep, const Layout *except)
{
    Layout *layout = g_new0(Layout, 1);
    /* It never moves, as the table points into it. */
    layout->contents = g_new(Content, manifest ? manifest->files : 0);
    layout->by_hash = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; manifest && i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (!entry->size || (entry->keep && !with_keep) || layout_find(layout, &entry->hash) ||
            (except && layout_find(except, &entry->hash)))
            continue;
        Content *content = &layout->contents[layout->count++];
        *content = (Content){entry->hash, layout->size, entry->size, i};
        layout->size += entry->size;
        g_hash_table_add(layout->by_hash, &content->hash);
    }
    return layout;
}

Layout *layout_whole(const Manifest *manifest)
{
    return layout_of(manifest, TRUE, NULL);
}

Layout *layout_patch_source(const Manifest *old)
{
    return layout_of(old, FALSE, NULL);
}

Layout *layout_patch_output(const Manifest *manifest, const Layout *source)
{
    return layout_of(manifest, TRUE, source);
}

void layout_free(Layout *layout)
{
    if (!layout)
        return;
    g_hash_table_unref(layout->by_hash);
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
