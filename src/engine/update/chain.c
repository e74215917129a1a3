#include "engine/update/chain.h"

#include "base/parallel.h"
#include "fetch/documents.h"
#include "format/selection.h"
#include "platform/fs.h"

#define FOLDER "chain"
#define LINK_FILE "link"

typedef struct {
    const BlobPart *stored; /* its record; only while that is being read */
    Record *record;         /* NULL when its patches are the target's own */
    RecordBuild build;      /* that it makes */
    PatchChoice patches;
    PatchTable *table; /* of the first patch, once fetched */
} Hop;

struct Chain {
    Download *download;
    const Record *record; /* the target's */
    char *folder;
    Manifest *base; /* NULL for nothing */
    Hop hops[ROUTE_MAX_STEPS];
    guint count;               /* of the hops before the last, which makes the target */
    const Manifest *selection; /* the target's */
    double link[2];            /* the speed and round trip that the way was chosen for */

    Progress *progress; /* of the call that is running, as is the rest */
    Assembly *target;
    ChainPlace place;
    guint64 held; /* bytes in the folder */
};

static Chain *chain_new(Download *download, const Record *target)
{
    const Chain chain = {download, target, download_spool_path(download, FOLDER)};
    return g_memdup2(&chain, sizeof chain);
}

void chain_free(Chain *chain)
{
    if (!chain)
        return;
    for (guint i = 0; i <= chain->count; i++) {
        patch_table_free(chain->hops[i].table);
        record_free(chain->hops[i].record);
    }
    g_clear_pointer(&chain->base, manifest_unref);
    g_free(chain->folder);
    g_free(chain);
}

static void end_with(Chain *chain, PatchChoice patches)
{
    const RecordBuild target = {chain->record->manifest_id, chain->record->manifest_size};
    chain->hops[chain->count] = (Hop){.build = target, .patches = patches};
}

Chain *chain_new_install(Download *download, const Record *target, const InstallChoice *choice)
{
    Chain *chain = chain_new(download, target);
    chain->hops[chain->count++] =
        (Hop){.build = choice->patches.first->to, .patches = choice->patches};
    end_with(chain, choice->onward);
    return chain;
}

/* A later run plans for the same link, and so finds the way that it has begun. */
static void recall_link(Chain *chain, RouteConditions *conditions)
{
    g_autofree char *path = g_build_filename(chain->folder, LINK_FILE, NULL);
    g_autoptr(GBytes) saved = fs_read_all(path, sizeof chain->link, NULL);
    if (saved && g_bytes_get_size(saved) == sizeof chain->link) {
        const double *link = g_bytes_get_data(saved, NULL);
        conditions->speed = link[0];
        conditions->round_trip = link[1];
    }
    chain->link[0] = conditions->speed;
    chain->link[1] = conditions->round_trip;
}

static gboolean read_record(gpointer user, gsize index, guint worker, GError **error)
{
    Chain *chain = user;
    Hop *hop = &chain->hops[index];
    BlobPart part = *hop->stored;
    g_autoptr(GBytes) bytes = repo_read_blob(download_source(chain->download), &(Blob){&part, 1},
                                             RECORD_MAX_SIZE, chain->progress, error);
    hop->record = bytes ? record_parse(bytes, error) : NULL;
    return hop->record != NULL;
}

/* Leaves the last hop empty when the records do not join up as the map says, or need a newer
 * launcher. */
static gboolean read_hops(Chain *chain, const Blob *blob, const RouteConditions *conditions,
                          GError **error)
{
    g_autoptr(RouteMap) map =
        repo_read_route_map(download_source(chain->download), blob, chain->progress, error);
    if (!map)
        return FALSE;
    const Digest *from = &chain->base->id;
    const RouteWay way = route_find_way(map, from, chain->record, conditions);
    for (; chain->count < way.count; chain->count++)
        chain->hops[chain->count].stored = &way.releases[chain->count]->record;
    if (!way.count ||
        !parallel_run(way.count, way.count, read_record, chain, chain->progress, error))
        return !way.count;
    for (Hop *hop = chain->hops; hop < chain->hops + chain->count; hop++) {
        hop->build = (RecordBuild){hop->record->manifest_id, hop->record->manifest_size};
        hop->patches = step_choose(chain->download, hop->record, from, *conditions);
        if (!hop->patches.first)
            return TRUE;
        from = &hop->build.id;
    }
    end_with(chain, step_choose(chain->download, chain->record, from, *conditions));
    return TRUE;
}

gboolean chain_find(Download *download, const Blob *map, const Manifest *base, const Record *target,
                    const RouteConditions *conditions, Chain **found, Progress *progress,
                    GError **error)
{
    *found = NULL;
    g_autoptr(Chain) chain = chain_new(download, target);
    chain->base = manifest_ref(base);
    chain->progress = progress;
    RouteConditions planned = *conditions;
    recall_link(chain, &planned);
    g_autoptr(GError) cause = NULL;
    if (!read_hops(chain, map, &planned, &cause)) {
        g_info("no chain of patches: %s", cause->message);
        return repo_is_unusable(cause) || fail_with(error, &cause);
    }
    if (chain_last_patches(chain).first)
        *found = g_steal_pointer(&chain);
    return TRUE;
}

static gboolean is_carried(const Chain *chain, const char *component)
{
    int before = chain->base ? manifest_find_component(chain->base, component) : -1;
    int after = manifest_find_component(chain->selection, component);
    return (before >= 0 || after >= 0) &&
           (before < 0 || !(chain->base->omitted & component_bit((guint)before))) &&
           (after < 0 || !(chain->selection->omitted & component_bit((guint)after)));
}

static ComponentSet omitted_on_the_way(const Chain *chain, const Manifest *manifest)
{
    ComponentSet omitted = 0;
    for (guint i = 0; i < manifest->components->len; i++)
        omitted |= is_carried(chain, manifest_component(manifest, i)->name) ? 0 : component_bit(i);
    return omitted;
}

void chain_select(Chain *chain, const Manifest *target)
{
    chain->selection = target;
    for (const Hop *hop = chain->hops; hop < chain->hops + chain->count && hop->record; hop++) {
        const GArray *components = hop->record->components;
        for (guint i = 0; i < components->len; i++)
            if (!is_carried(chain, g_array_index(components, RecordComponent, i).name))
                record_omit(hop->record, component_bit(i));
    }
}

PatchChoice chain_last_patches(const Chain *chain)
{
    return chain->hops[chain->count].patches;
}

guint64 chain_bytes(const Chain *chain)
{
    guint64 bytes = 0;
    for (guint i = 0; chain && i < chain->count; i++)
        bytes += chain->hops[i].patches.first->bytes;
    return bytes;
}

static gboolean read_table(gpointer user, gsize index, guint worker, GError **error)
{
    Chain *chain = user;
    Hop *hop = &chain->hops[index];
    if (!hop->table)
        hop->table = repo_read_patch_table(download_source(chain->download), hop->patches.first,
                                           chain->progress, error);
    return hop->table != NULL;
}

static gboolean read_tables(Chain *chain, GError **error)
{
    return parallel_run(chain->count + 1, chain->count + 1, read_table, chain, chain->progress,
                        error);
}

/* Manifests can be large, so each is made again from the spool when it is needed again. */
static Manifest *make_manifest(const Chain *chain, const Hop *hop, const Manifest *old,
                               GError **error)
{
    const Record made = {.manifest_id = hop->build.id, .manifest_size = hop->build.size};
    return repo_patch_manifest(download_source(chain->download), &made, hop->table, old,
                               chain->progress, error);
}

Manifest *chain_make_manifest(Chain *chain, double speed, Progress *progress, GError **error)
{
    chain->progress = progress;
    if (!read_tables(chain, error))
        return NULL;
    const PatchTable *tables[ROUTE_MAX_STEPS];
    for (guint i = 0; i <= chain->count; i++)
        tables[i] = chain->hops[i].table;
    if (!download_read_ahead(chain->download, tables, chain->count + 1, speed, progress, error))
        return NULL;
    Manifest *manifest = manifest_ref(chain->base);
    for (guint i = 0; manifest && i <= chain->count; i++) {
        g_autoptr(Manifest) old = manifest;
        manifest = make_manifest(chain, &chain->hops[i], old, error);
    }
    return manifest;
}

static char *path_in_folder(const Chain *chain, const Digest *name)
{
    return g_build_filename(chain->folder, digest_hex(name).text, NULL);
}

static char *path_of(const Chain *chain, const Content *content)
{
    const char *slot = assembly_path(chain->target, &content->hash);
    return slot ? g_strdup(slot) : path_in_folder(chain, &content->hash);
}

static char *locate(gpointer self, const Content *content)
{
    const Chain *chain = self;
    const ChainPlace *place = &chain->place;
    char *believed = place->locate(place->user, content);
    if (believed)
        return believed;
    g_autofree char *made = path_of(chain, content);
    return fs_type(made) == FS_FILE ? g_steal_pointer(&made)
                                    : place->locate_suspect(place->user, content);
}

/* A keep file is in no patch's source, so it is worth making only for the target. */
static void want_outputs(Chain *chain, Assembly *assembly, const Layout *output,
                         const Layout *next_source, ComponentSet omitted)
{
    const ChainPlace *place = &chain->place;
    for (guint i = 0; i < output->count; i++) {
        const Content *content = &output->contents[i];
        if (!components_are_needed(content->components, omitted))
            continue;
        g_autofree char *here = place->locate(place->user, content);
        gboolean has_slot = assembly_path(chain->target, &content->hash) != NULL;
        if (here || (!has_slot && !layout_find(next_source, &content->hash)))
            continue;
        g_autofree char *path = path_of(chain, content);
        assembly_want(assembly, &content->hash, path);
        chain->held += !has_slot && fs_type(path) == FS_ABSENT ? content->size : 0;
    }
}

static void remove_replaced(Chain *chain, const Layout *source, const Layout *next_source)
{
    for (guint i = 0; i < source->count; i++) {
        const Content *content = &source->contents[i];
        g_autofree char *path =
            layout_find(next_source, &content->hash) ? NULL : path_in_folder(chain, &content->hash);
        if (path && fs_type(path) == FS_FILE && fs_remove(path, NULL))
            chain->held -= MIN(chain->held, content->size);
    }
}

/* An empty file, named after the build, says that its step is over. */
static char *mark_path(const Chain *chain, const Hop *hop)
{
    g_autofree char *path = path_in_folder(chain, &hop->build.id);
    return g_strconcat(path, ".made", NULL);
}

/* A file that comes out wrong is passed on as it is: in the end chunks mend what that spoils. */
static gboolean take_step(Chain *chain, const Hop *hop, const Manifest *old,
                          const Manifest *manifest, GError **error)
{
    g_autofree char *mark = mark_path(chain, hop);
    if (fs_type(mark) == FS_FILE)
        return TRUE;
    g_autoptr(Layout) source = layout_patch_source(old);
    g_autoptr(Layout) output = layout_patch_output(manifest, source);
    g_autoptr(Layout) next_source = layout_patch_source(manifest);
    g_autoptr(Assembly) assembly = assembly_new(download_source(chain->download), manifest);
    assembly_share_watch(assembly, chain->target);
    want_outputs(chain, assembly, output, next_source, omitted_on_the_way(chain, manifest));
    if (chain->held > chain->place.spare)
        return fail(error, FAIL_DISK_FULL, "no room for the builds on the way");
    const PatchStep step = {chain->download,
                            hop->record ? hop->record : chain->record,
                            hop->patches,
                            hop->table,
                            old,
                            locate,
                            chain};
    if (!assembly_resume(assembly, chain->progress, error) ||
        !step_apply(&step, assembly, chain->progress, error))
        return FALSE;
    if (assembly_is_stopped(assembly))
        return TRUE;
    if (!fs_save(mark, "", 0, FS_SAVE_NO_FLUSH, error))
        return FALSE;
    remove_replaced(chain, source, next_source);
    return TRUE;
}

static gboolean prepare(Chain *chain, GError **error)
{
    g_autofree char *link = g_build_filename(chain->folder, LINK_FILE, NULL);
    return fs_make_folders(chain->folder, error) &&
           fs_save(link, chain->link, sizeof chain->link, FS_SAVE_NO_FLUSH, error) &&
           read_tables(chain, error);
}

/* All but the last. Sets `*end` to the manifest that they lead to. */
static gboolean take_steps(Chain *chain, Manifest **end, GError **error)
{
    g_info("patching in %u steps", chain->count + 1);
    guint64 before = 0, total = chain_bytes(chain) + chain_last_patches(chain).first->bytes;
    g_autoptr(Manifest) manifest = chain->base ? manifest_ref(chain->base) : NULL;
    for (guint i = 0; i < chain->count && !assembly_is_stopped(chain->target); i++) {
        const Hop *hop = &chain->hops[i];
        guint64 bytes = hop->patches.first->bytes;
        progress_frame_download(chain->progress, before, total - before - bytes);
        before += bytes;
        g_autoptr(Manifest) old = g_steal_pointer(&manifest);
        manifest = make_manifest(chain, hop, old, error);
        if (!manifest || !take_step(chain, hop, old, manifest, error))
            return FALSE;
    }
    progress_frame_download(chain->progress, before, 0);
    *end = g_steal_pointer(&manifest);
    return TRUE;
}

typedef struct {
    Chain *chain;
    Manifest **end;
} EarlySteps;

static gboolean take_early_steps(gpointer user, GError **error)
{
    const EarlySteps *steps = user;
    return take_steps(steps->chain, steps->end, error);
}

/* An update's patches were read ahead when they made the manifest; an install's last is not. */
static gboolean reach_last_step(Chain *chain, Manifest **end, GError **error)
{
    if (chain->base)
        return take_steps(chain, end, error);
    return download_read_patch_beside(chain->download, chain->hops[chain->count].table,
                                      take_early_steps, &(EarlySteps){chain, end},
                                      chain_bytes(chain), chain->progress, error);
}

gboolean chain_apply(Chain *chain, Assembly *target, const ChainPlace *place, Progress *progress,
                     GError **error)
{
    chain->progress = progress;
    chain->target = target;
    chain->place = *place;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Manifest) end = NULL;
    gboolean reached = prepare(chain, &cause) && reach_last_step(chain, &end, &cause);
    /* Chunks need neither these patches nor room for the builds on the way. */
    gboolean goes_on = reached || repo_is_unusable(cause) || fail_is(cause, FAIL_DISK_FULL);
    if (!reached && goes_on) {
        g_info("the chain is left to the next route: %s", cause->message);
        g_clear_error(&cause);
        if (!fs_remove_tree(chain->folder, NULL))
            g_info("the chain's files stay until the spool goes");
    }
    const Hop *hop = &chain->hops[chain->count];
    const PatchStep last = {chain->download, chain->record, hop->patches, hop->table, end,
                            locate,          chain};
    assembly_note_patched(target);
    goes_on = goes_on && assembly_resume(target, progress, &cause) &&
              (!reached || step_apply(&last, target, progress, &cause));
    progress_frame_download(progress, 0, 0);
    return goes_on || fail_with(error, &cause);
}
