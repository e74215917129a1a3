#include "engine/update/step.h"

#include "fetch/documents.h"
#include "fetch/from_patch.h"

const RecordPatch *step_begun(const Download *download, const Record *record, const Digest *from)
{
    const RecordPatch *begun = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (digest_equal(&patch->from, from) && download_has_mark(download, patch, PATCH_BEGUN))
            begun = patch;
    }
    return begun;
}

PatchChoice step_choose(const Download *download, const Record *record, const Digest *from,
                        RouteConditions conditions)
{
    conditions.begun = step_begun(download, record, from);
    return route_choose_patches(record, from, &conditions);
}

/* `table` may be NULL, and is then fetched. */
static gboolean apply_variant(const PatchStep *step, const RecordPatch *patch,
                              const PatchTable *table, Assembly *assembly, Progress *progress,
                              GError **error)
{
    if (!patch || !assembly_pending(assembly) || assembly_is_stopped(assembly))
        return TRUE;
    /* Applied again, it would put its wrong bytes over those that chunks have mended since. */
    Download *download = step->download;
    if (download_has_mark(download, patch, PATCH_SPENT)) {
        assembly_note_patched(assembly);
        return TRUE;
    }
    if (patch == step->patches.first && (step->record->patches->len > 1 || !step->base))
        download_mark(download, patch, PATCH_BEGUN);

    g_autoptr(GError) cause = NULL;
    g_autoptr(PatchTable) fetched =
        table ? NULL : repo_read_patch_table(download_source(download), patch, progress, &cause);
    if (table || fetched) {
        if (!assembly_apply_patch(assembly, table ? table : fetched, step->base, step->locate,
                                  step->user, progress, error))
            return FALSE;
        if (assembly_pending(assembly) && !assembly_is_stopped(assembly))
            download_mark(download, patch, PATCH_SPENT);
        return TRUE;
    }
    if (!repo_is_unusable(cause))
        return fail_with(error, &cause);
    g_info("a patch is left to the next route: %s", cause->message);
    return TRUE;
}

gboolean step_apply(const PatchStep *step, Assembly *assembly, Progress *progress, GError **error)
{
    return apply_variant(step, step->patches.first, step->table, assembly, progress, error) &&
           apply_variant(step, step->patches.fallback, NULL, assembly, progress, error);
}
