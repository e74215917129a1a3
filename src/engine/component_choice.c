#include "engine/component_choice.h"

#include "format/selection.h"
#include "platform/fs.h"

/* The manifest's components that the installed release has too, and is not without. */
static ComponentSet find_installed(const Install *install, const Manifest *manifest)
{
    const Installed *current = install_current(install);
    if (!current || !manifest->components->len)
        return 0;
    if (digest_equal(&current->manifest, &manifest->id))
        return ~current->omitted;
    g_autoptr(Manifest) installed = install_manifest(install, &current->manifest);
    return installed ? manifest_map_components(installed, ~installed->omitted, manifest) : 0;
}

/* A folder that is being adopted has the components of which most files are there. */
static ComponentSet find_adopted(const Install *install, const Manifest *whole)
{
    int present[MAX_COMPONENTS] = {0};
    g_autofree char *executable = g_build_filename(install_dir(install), whole->executable, NULL);
    if (install_current(install) || !whole->components->len || fs_type(executable) == FS_ABSENT)
        return 0;
    for (guint i = 0; i < whole->count; i++) {
        const ManifestEntry *entry = &whole->entries[i];
        if (!entry->component || entry->type != ENTRY_FILE)
            continue;
        g_autofree char *path = g_build_filename(install_dir(install), entry->path, NULL);
        present[entry->component - 1] += fs_type(path) == FS_FILE ? 1 : -1;
    }
    ComponentSet adopted = 0;
    for (guint i = 0; i < whole->components->len; i++)
        adopted |= present[i] > 0 ? component_bit(i) : 0;
    return adopted;
}

ComponentSet component_choice_omitted(Launcher *launcher, const Install *install,
                                      const ChannelSelection *selection, const Manifest *manifest)
{
    ComponentSet here = find_installed(install, manifest) | find_adopted(install, manifest->whole);
    ComponentSet omitted = 0;
    for (guint i = 0; i < manifest->components->len; i++) {
        const Component *component = manifest_component(manifest, i);
        gpointer added = NULL;
        gboolean wanted =
            g_hash_table_lookup_extended(selection->components, component->name, NULL, &added)
                ? added != NULL
                : (here & component_bit(i)) || component->by_default ||
                      g_str_equal(component->language, launcher_language(launcher));
        omitted |= wanted ? 0 : component_bit(i);
    }
    return omitted;
}

Manifest *component_choice_select(Launcher *launcher, const Install *install,
                                  const ChannelSelection *selection, const Manifest *manifest)
{
    return manifest_select(manifest,
                           component_choice_omitted(launcher, install, selection, manifest));
}

void component_choice_take_groups(Launcher *launcher, const Install *install, LockTable *table)
{
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    ComponentSet held = 0, chosen = 0;
    const Digest *from = NULL;
    for (guint i = 0; i < table->groups->len; i++) {
        const LockGroup *group = table->groups->pdata[i];
        if (!from || !digest_equal(from, &group->preload.from)) {
            from = &group->preload.from;
            g_autoptr(Manifest) old = install_manifest(install, from);
            held = old ? ~old->omitted : 0;
            chosen = old ? ~component_choice_omitted(launcher, install, selection, old) : 0;
        }
        gboolean is_wanted =
            group->by_default || (group->known & chosen) ||
            g_strv_contains((const char *const *)group->languages, launcher_language(launcher));
        if (is_wanted && components_are_needed(group->reads, ~held))
            lock_table_take_group(table, group);
    }
}

GPtrArray *component_choice_describe(const Install *install, const Record *record,
                                     const Manifest *manifest, ComponentSet omitted)
{
    const Manifest *whole = manifest->whole;
    GPtrArray *states = component_states_new();
    ComponentSet installed = find_installed(install, whole);
    guint64 sizes[MAX_COMPONENTS + 1] = {0};
    for (guint i = 0; whole->components->len && i < whole->count; i++)
        sizes[whole->entries[i].component] += whole->entries[i].size;
    for (guint i = 0; i < whole->components->len; i++) {
        const Component *component = manifest_component(whole, i);
        ComponentState state = {
            .name = g_strdup(component->name),
            .title = texts_copy(component->title),
            .language = g_strdup(component->language),
            .size = sizes[i + 1],
            .download = i < record->components->len
                            ? g_array_index(record->components, RecordComponent, i).install_bytes
                            : sizes[i + 1],
            .installed = (installed & component_bit(i)) != 0,
            .chosen = !(omitted & component_bit(i)),
        };
        g_ptr_array_add(states, g_memdup2(&state, sizeof state));
    }
    return states;
}
