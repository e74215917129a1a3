#include "engine/update/fill.h"

#include "base/parallel.h"
#include "engine/update/first_install.h"
#include "fetch/from_chunks.h"
#include "platform/fs.h"

typedef struct {
    const FillRelease *release;
    const FillPlace *place;
    Assembly *assembly;
    GArray *duplicates; /* of guint: wanted entries whose content is built in another one's slot */
    Progress *progress;
} Fill;

static void want_slots(const Fill *fill)
{
    const Manifest *manifest = fill->release->manifest;
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        g_autofree char *slot = entry->size ? fill->place->slot(fill->place->user, i) : NULL;
        if (slot && assembly_path(fill->assembly, &entry->hash))
            g_array_append_val(fill->duplicates, i);
        else if (slot)
            assembly_want(fill->assembly, &entry->hash, slot);
    }
}

static gboolean copy_local(const Fill *fill, GError **error)
{
    const FillPlace *place = fill->place;
    if (!assembly_copy(fill->assembly, place->locate, place->user, fill->progress, error))
        return FALSE;
    const Manifest *manifest = fill->release->manifest;
    for (guint i = 0; place->distrust && i < manifest->count; i++) {
        const Content content = {.hash = manifest->entries[i].hash};
        if (!manifest->entries[i].size || !assembly_is_pending(fill->assembly, &content.hash))
            continue;
        g_autofree char *believed = place->locate(place->user, &content);
        if (believed)
            place->distrust(place->user, &content.hash);
    }
    return TRUE;
}

static gboolean apply_patches(const Fill *fill, GError **error)
{
    const FillRelease *release = fill->release;
    const FillPlace *place = fill->place;
    if (!release->patches.first || !assembly_pending(fill->assembly))
        return TRUE;
    const ChainPlace files = {place->locate, place->locate_suspect, place->user, place->spare};
    if (record_patch_is_install(release->patches.first)) {
        FirstInstall install = {release->download, release->record, release->manifest,
                                release->smallest, &files,          ROUTE_PATCH};
        gboolean filled = first_install_fill(&install, fill->assembly, fill->progress, error);
        *release->route = install.route;
        return filled;
    }
    if (release->chain &&
        !chain_apply(release->chain, fill->assembly, &files, fill->progress, error))
        return FALSE;
    const PatchChoice patches = release->chain ? release->direct : release->patches;
    const PatchStep step = {release->download, release->record,       patches,    release->table,
                            release->base,     place->locate_suspect, place->user};
    return !patches.first || step_apply(&step, fill->assembly, fill->progress, error);
}

static gboolean fetch_chunks(const Fill *fill, GError **error)
{
    guint pending = assembly_pending(fill->assembly);
    if (!pending)
        return TRUE;
    g_info("%u files come from chunks", pending);
    g_auto(GStrv) paths = fill->place->seeds(fill->place->user);
    g_autoptr(GPtrArray) seeds = g_ptr_array_new();
    for (GStrv path = paths; *path; path++)
        g_ptr_array_add(seeds, *path);
    return assembly_fill_from_chunks(fill->assembly, fill->release->record, seeds, fill->progress,
                                     error);
}

static gboolean copy_duplicate(gpointer user, gsize index, guint worker, GError **error)
{
    const Fill *fill = user;
    guint number = g_array_index(fill->duplicates, guint, index);
    const ManifestEntry *entry = &fill->release->manifest->entries[number];
    g_autofree char *slot = fill->place->slot(fill->place->user, number);
    Digest hash;
    if (!fs_copy(assembly_path(fill->assembly, &entry->hash), slot, &hash, fill->progress, error))
        return FALSE;
    if (!digest_equal(&hash, &entry->hash))
        return fail(error, FAIL_DISK,
                    _("“%s” changed while it was being copied. Check the disk, and try again."),
                    entry->path);
    return TRUE;
}

static gboolean copy_duplicates(Fill *fill, GError **error)
{
    guint64 total = 0;
    for (guint i = 0; i < fill->duplicates->len; i++)
        total += fill->release->manifest->entries[g_array_index(fill->duplicates, guint, i)].size;
    if (total)
        progress_begin(fill->progress, PHASE_COPY, total);
    return parallel_run(fill->duplicates->len, parallel_cores(), copy_duplicate, fill,
                        fill->progress, error);
}

gboolean fill_slots(const FillRelease *release, const FillPlace *place, Progress *progress,
                    GError **error)
{
    g_autoptr(Assembly) assembly =
        assembly_new(download_source(release->download), release->manifest);
    g_autoptr(GArray) duplicates = g_array_new(FALSE, FALSE, sizeof(guint));
    Fill fill = {release, place, assembly, duplicates, progress};
    want_slots(&fill);
    g_autoptr(GError) cause = NULL;
    gboolean filled = assembly_resume(assembly, progress, &cause) && copy_local(&fill, &cause) &&
                      apply_patches(&fill, &cause) && fetch_chunks(&fill, &cause) &&
                      copy_duplicates(&fill, &cause);
    /* After damage the marks must go, so that the next run tries every route again. */
    if (filled || fail_is(cause, FAIL_DAMAGED))
        download_remove_spool(release->download);
    return filled || fail_with(error, &cause);
}
