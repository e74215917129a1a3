#include "engine/update/target_select.h"

#include "fetch/layout.h"
#include "format/selection.h"

/* What a patch would keep of, or make from, components that the player lacked. */
static Unpatched find_unpatched(const Target *target)
{
    g_autoptr(Layout) source = layout_patch_source(target->base);
    g_autoptr(Layout) output = layout_patch_output(target->manifest, source);
    Unpatched unpatched = {0};
    for (guint i = 0; i < target->manifest->count; i++) {
        const ManifestEntry *entry = &target->manifest->entries[i];
        if (!entry->size)
            continue;
        const Content *kept = layout_find(source, &entry->hash);
        ComponentSet needs = kept ? kept->components : layout_find(output, &entry->hash)->reads;
        if (!components_are_needed(needs, target->base->omitted)) {
            unpatched.size += entry->size;
            unpatched.bytes += route_as_chunks(target->record, entry->component, entry->size);
        }
    }
    return unpatched;
}

static void price_patches(Target *target)
{
    const Manifest *base = target->base;
    ComponentSet added =
        manifest_map_components(base, base->omitted, target->manifest) & ~target->manifest->omitted;
    target->unpatched = find_unpatched(target);
    for (guint p = 0; p < target->record->patches->len; p++) {
        RecordPatch *patch = target->record->patches->pdata[p];
        for (guint i = 0; i < MAX_COMPONENTS; i++)
            if (added & component_bit(i))
                patch->bytes -= MIN(patch->bytes, patch->component_bytes[i]);
    }
}

/* Chunks are estimated by the record's ratio, which for added components should be their own. */
static void price_additions(Record *record, ComponentSet added)
{
    guint64 size = 0, bytes = 0;
    for (guint i = 0; i < record->components->len; i++) {
        const RecordComponent *component = &g_array_index(record->components, RecordComponent, i);
        size += added & component_bit(i) ? component->size : 0;
        bytes += added & component_bit(i) ? component->install_bytes : 0;
    }
    if (size)
        record->install_bytes = (guint64)((double)record->size * (double)bytes / (double)size);
}

void target_select(Target *target, const Install *install, ComponentSet omitted)
{
    g_autoptr(Manifest) former = target->manifest;
    target->manifest = manifest_select(former, omitted);
    target->release.omitted = target->manifest->omitted;
    record_omit(target->record, omitted);
    if (target->chain)
        chain_select(target->chain, target->manifest);

    const Installed *current = install_current(install);
    if (target->base && target->base->omitted)
        price_patches(target);
    else if (current && digest_equal(&current->manifest, &target->release.manifest))
        price_additions(target->record, current->omitted & ~omitted);
    /* The chain was chosen by the bytes of all components. */
    const RecordPatch *direct = target->direct.first;
    if (direct && direct->bytes <= chain_bytes(target->chain) + target->patches.first->bytes)
        target_drop_chain(target);
}
