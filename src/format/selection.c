#include "format/selection.h"

#include "format/tree.h"

#include <string.h>

typedef enum {
    FOLDER_EMPTY,
    FOLDER_EMPTIED, /* all that lies in it is left out */
    FOLDER_NEEDED,
} FolderUse;

static gboolean is_workdir(const Manifest *manifest, const ManifestEntry *entry)
{
    if (entry->type != ENTRY_FOLDER)
        return FALSE;
    for (guint i = 0; i < launch_table_count(manifest->launch); i++)
        if (g_str_equal(launch_table_at(manifest->launch, i)->workdir, entry->path))
            return TRUE;
    return g_str_equal(manifest->workdir, entry->path);
}

/* Children sort after their folder, so a walk from the end meets them first. */
static guint keep_selected(const Manifest *whole, ComponentSet omitted, gboolean *kept)
{
    g_autofree guint8 *uses = g_new0(guint8, whole->count);
    guint count = 0;
    for (guint i = whole->count; i-- > 0;) {
        const ManifestEntry *entry = &whole->entries[i];
        kept[i] =
            uses[i] == FOLDER_NEEDED || is_workdir(whole, entry) ||
            (uses[i] == FOLDER_EMPTY && components_are_needed(entry_components(entry), omitted));
        count += kept[i];
        const char *slash = strrchr(entry->path, '/');
        if (!slash)
            continue;
        const ManifestEntry *parent =
            tree_find(whole->entries, i, entry->path, (gsize)(slash - entry->path));
        uses[parent->number] = MAX(uses[parent->number], kept[i] ? FOLDER_NEEDED : FOLDER_EMPTIED);
    }
    return count;
}

Manifest *manifest_select(const Manifest *manifest, ComponentSet omitted)
{
    const Manifest *whole = manifest->whole;
    if (whole->components->len < MAX_COMPONENTS)
        omitted &= component_bit(whole->components->len) - 1;
    if (omitted == manifest->omitted || !omitted)
        return manifest_ref(omitted ? manifest : whole);

    g_autofree gboolean *kept = g_new(gboolean, whole->count);
    ManifestEntry *entries = g_new(ManifestEntry, keep_selected(whole, omitted, kept));
    Manifest *selection = g_atomic_rc_box_dup(sizeof *whole, (Manifest *)whole);
    selection->whole = manifest_ref(whole);
    selection->omitted = omitted;
    selection->entries = entries;
    selection->size = selection->files = selection->count = 0;
    for (guint i = 0; i < whole->count; i++) {
        if (!kept[i])
            continue;
        entries[selection->count++] = whole->entries[i];
        selection->files += whole->entries[i].type == ENTRY_FILE;
        selection->size += whole->entries[i].size;
    }
    return selection;
}

int manifest_find_component(const Manifest *manifest, const char *name)
{
    for (guint i = 0; i < manifest->components->len; i++)
        if (g_str_equal(manifest_component(manifest, i)->name, name))
            return (int)i;
    return -1;
}

ComponentSet manifest_map_components(const Manifest *from, ComponentSet set, const Manifest *to)
{
    ComponentSet mapped = 0;
    for (guint i = 0; i < from->components->len; i++) {
        int index = set & component_bit(i)
                        ? manifest_find_component(to, manifest_component(from, i)->name)
                        : -1;
        mapped |= index < 0 ? 0 : component_bit((guint)index);
    }
    return mapped;
}

GStrv manifest_component_names(const Manifest *manifest)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < manifest->components->len; i++)
        if (!(manifest->omitted & component_bit(i)))
            g_strv_builder_add(names, manifest_component(manifest, i)->name);
    return g_strv_builder_end(names);
}
