#include "publisher/make/patch.h"

#include "base/parallel.h"
#include "delta/apply.h"
#include "delta/ranges.h"
#include "delta/transform/container/proofs.h"
#include "fetch/assembly.h"
#include "fetch/documents.h"
#include "fetch/from_patch.h"
#include "fetch/group_spaces.h"
#include "fetch/layout_reader.h"
#include "platform/fs.h"
#include "publisher/make/pack_writer.h"
#include "publisher/storage/folder.h"

#include <string.h>

/* A variant that costs the player CPU time is published if it saves this part of the bytes. */
#define WORTHWHILE_SAVING 50
/* About how many cores the making of one patch keeps busy. */
#define CORES_A_PATCH 3

typedef struct {
    PatchSegment segment;
    DeltaVariant variants;
    DeltaUses uses;
    guint64 work;
    gboolean of_manifest;
    ComponentSet components; /* who downloads it */
} MadeSegment;

typedef struct {
    Release *release;
    PatchOrder *order;
    const Release *old; /* NULL for nothing */
    const Manifest *old_manifest;
    const PatchReuse *reuse; /* or NULL */
    ContentCache *cache;
    Progress *progress;
    Layout *source, *output;
    LayoutReader *output_reader;
    GPtrArray *spaces; /* GroupSpaces */
    DeltaProofs *proofs;

    char *folder;
    Storage *storage;
    ObjectStore *scratch; /* in `folder` */
    Record *variants;     /* lists the variants, whose objects are in `scratch` */
    /* Two packs, so that the plain variant is one run of bytes. */
    PackWriter *plain, *smallest;
    GPtrArray *made;
    const GroupSpaces *making; /* NULL while it is the manifest */
} PatchMaker;

static void made_free(gpointer data)
{
    MadeSegment *made = data;
    g_free(made->segment.sources);
    g_free(made);
}

static void patch_maker_free(gpointer data)
{
    PatchMaker *maker = data;
    pack_writer_free(maker->smallest);
    pack_writer_free(maker->plain);
    object_store_free(maker->scratch);
    storage_free(maker->storage);
    if (maker->folder && !fs_remove_tree(maker->folder, NULL))
        g_debug("could not remove %s", maker->folder);
    g_free(maker->folder);
    g_ptr_array_unref(maker->made);
    record_free(maker->variants);
    delta_proofs_free(maker->proofs);
    g_clear_pointer(&maker->spaces, g_ptr_array_unref);
    layout_reader_free(maker->output_reader);
    layout_free(maker->output);
    layout_free(maker->source);
    g_free(maker);
}

static gboolean take_segment(gpointer user, const DeltaSegment *segment, GError **error)
{
    PatchMaker *maker = user;
    MadeSegment *made = g_new0(MadeSegment, 1);
    g_ptr_array_add(maker->made, made);
    const GroupSpaces *spaces = maker->making;
    made->variants = spaces ? segment->variants : DELTA_BOTH;
    made->uses = segment->uses;
    made->work = segment->work;
    made->of_manifest = !spaces;
    made->components = spaces ? spaces->group->components : 0;
    g_autoptr(GArray) sources = ranges_new();
    for (guint i = 0; i < segment->source_count; i++)
        if (spaces)
            space_window_map(&spaces->old, segment->sources[i], sources);
        else
            g_array_append_val(sources, segment->sources[i]);
    made->segment = (PatchSegment){
        .kind = segment->kind,
        .offset = segment->offset + (spaces ? spaces->group->offset : 0),
        .size = segment->size,
        .hash = segment->hash,
        .sources = g_new(PatchRange, sources->len),
        .source_count = sources->len,
    };
    for (guint i = 0; i < sources->len; i++) {
        const DeltaRange *range = &g_array_index(sources, DeltaRange, i);
        made->segment.sources[i] = (PatchRange){range->offset, range->size};
    }
    PackWriter *writer = made->variants & DELTA_PLAIN ? maker->plain : maker->smallest;
    return pack_writer_add_bytes(writer, segment->payload, &made->segment.payload, error) &&
           (maker->old || pack_writer_flush(writer, error));
}

static void take_reused(PatchMaker *maker)
{
    for (guint i = 0; maker->reuse && i < maker->reuse->segments->len; i++) {
        const ReusedSegment *reused = &g_array_index(maker->reuse->segments, ReusedSegment, i);
        const MadeSegment made = {reused->segment, reused->variants, reused->uses, reused->work,
                                  .components = reused->components};
        g_ptr_array_add(maker->made, g_memdup2(&made, sizeof made));
    }
}

static DeltaInput manifest_input(const Release *release)
{
    if (!release)
        return delta_input_over("", 0);
    GBytes *plain = release->manifest->plain;
    return delta_input_over(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain));
}

static gboolean flush_payloads(const PatchMaker *maker, GError **error)
{
    return pack_writer_flush(maker->plain, error) && pack_writer_flush(maker->smallest, error);
}

/* Each component's payloads have packs of their own, so no request for others can span them. */
static gboolean make_group(PatchMaker *maker, GroupSpaces *spaces, GError **error)
{
    maker->making = spaces;
    g_autoptr(GArray) reused = patch_reuse_in_group(maker->reuse, spaces->group);
    spaces->new.input.skipped = reused;
    gboolean made = (!spaces->group->components || flush_payloads(maker, error)) &&
                    delta_make(&spaces->old.input, &spaces->new.input, maker->order->effort,
                               maker->proofs, take_segment, maker, maker->progress, error);
    spaces->new.input.skipped = NULL;
    return made;
}

static gboolean make_segments(PatchMaker *maker, GError **error)
{
    DeltaInput old_manifest = manifest_input(maker->old);
    DeltaInput new_manifest = manifest_input(maker->release);
    take_reused(maker);
    if (!delta_make(&old_manifest, &new_manifest, DELTA_PLAIN_ONLY, NULL, take_segment, maker,
                    maker->progress, error))
        return FALSE;

    g_autoptr(LayoutReader) old =
        layout_reader_new(maker->source, content_cache_locate, maker->cache);
    maker->output_reader = layout_reader_new(maker->output, content_cache_locate, maker->cache);
    maker->spaces = group_spaces_list(maker->source, layout_reader_input(old), maker->output,
                                      layout_reader_input(maker->output_reader));
    for (guint i = 0; i < maker->spaces->len; i++)
        if (!make_group(maker, maker->spaces->pdata[i], error))
            return FALSE;
    return flush_payloads(maker, error);
}

static GStrv names_of_uses(const PatchMaker *maker, DeltaUses uses)
{
    g_auto(GStrv) coders = delta_uses_names(uses);
    if (!layout_patch_uses_components(maker->source, maker->output))
        return g_steal_pointer(&coders);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (coders)
        g_strv_builder_addv(names, (const char **)coders);
    g_strv_builder_add(names, PATCH_USES_COMPONENTS);
    return g_strv_builder_end(names);
}

static const RecordPatch *store_variant(PatchMaker *maker, DeltaVariant variant, GError **error)
{
    RecordPatch *patch = record_add_patch(maker->variants, maker->old ? &maker->old_manifest->id
                                                                      : PATCH_FROM_NOTHING);
    patch->plain_only = maker->order->effort != DELTA_BOTH_VARIANTS;
    g_autoptr(PatchTable) table = patch_table_new();
    DeltaUses uses = 0;
    guint64 microseconds = 0;
    for (guint i = 0; i < maker->made->len; i++) {
        const MadeSegment *made = maker->made->pdata[i];
        if (!(made->variants & variant))
            continue;
        patch_table_add(made->of_manifest ? table->manifest : table->contents, &made->segment);
        patch->bytes += made->segment.payload.size;
        if (components_sole(made->components) >= 0)
            patch->component_bytes[components_sole(made->components)] += made->segment.payload.size;
        microseconds += made->work;
        uses |= made->uses;
    }
    g_autoptr(GBytes) bytes = patch_table_write(table);
    patch->bytes += g_bytes_get_size(bytes);
    patch->work = microseconds / 1000;
    patch->uses = names_of_uses(maker, uses);
    return object_store_put_blob(maker->scratch, bytes, &patch->table, maker->progress, error)
               ? patch
               : NULL;
}

static gboolean test_contents(const PatchMaker *maker, PatchTable *table, const char *folder,
                              GError **error)
{
    g_autoptr(Assembly) assembly = assembly_new(&maker->scratch->source, maker->release->manifest);
    for (guint i = 0; i < maker->output->count; i++) {
        const Content *content = &maker->output->contents[i];
        g_autofree char *path = content_cache_path_in(folder, &content->hash);
        if (!patch_reuse_covers(maker->reuse, content->offset, content->size))
            assembly_want(assembly, &content->hash, path);
    }
    if (maker->reuse && !patch_reuse_skip_in_test(maker->reuse, maker->output,
                                                  layout_reader_input(maker->output_reader),
                                                  assembly, table, maker->progress, error))
        return FALSE;
    assembly_use_proofs(assembly, maker->proofs);
    if (!assembly_apply_patch(assembly, table, maker->old_manifest, content_cache_locate,
                              maker->cache, maker->progress, error))
        return FALSE;
    return !assembly_pending(assembly) ||
           fail(error, FAIL_DAMAGED,
                _("The patch failed its test. Did the build change meanwhile?"));
}

static gboolean test(const PatchMaker *maker, const RecordPatch *patch, GError **error)
{
    const RepoSource *source = &maker->scratch->source;
    g_autoptr(PatchTable) table = repo_read_patch_table(source, patch, maker->progress, error);
    if (!table)
        return FALSE;
    g_autoptr(Manifest) manifest = repo_patch_manifest(source, maker->release->record, table,
                                                       maker->old_manifest, maker->progress, error);
    g_autofree char *folder = manifest ? content_cache_make_folder(maker->cache, error) : NULL;
    return folder && test_contents(maker, table, folder, error) && fs_remove_tree(folder, error);
}

static gboolean publish(const PatchMaker *maker, const RecordPatch *patch, GError **error)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    progress_show_as(maker->progress, PHASE_TEST);
    gboolean passed = test(maker, patch, error);
    progress_show_as(maker->progress, PHASE_IDLE);
    if (!passed || !release_list_payloads(maker->scratch, patch, pieces, maker->progress, error))
        return FALSE;
    for (guint i = 0; i < patch->table.count; i++) {
        Piece part = blob_piece(&patch->table, i);
        g_array_append_val(pieces, part);
    }
    pieces_normalize(pieces);
    for (guint i = 0; i < pieces->len; i += pieces_in_object(pieces, i)) {
        Digest object = g_array_index(pieces, Piece, i).object;
        if (!g_hash_table_contains(maker->scratch->written, &object))
            continue; /* it is reused */
        g_autoptr(GBytes) bytes = object_store_get(maker->scratch, &object, maker->progress, error);
        if (!bytes ||
            !object_store_put(maker->release->store, bytes, &object, maker->progress, error))
            return FALSE;
    }
    patch_add_copy(maker->release->record, patch);
    return TRUE;
}

static gboolean prepare(PatchMaker *maker, GError **error)
{
    maker->source = layout_patch_source(maker->old_manifest);
    maker->output = layout_patch_output(maker->release->manifest, maker->source);
    if (maker->output->size &&
        (!content_cache_rebuild(maker->cache, maker->release, maker->output, maker->progress,
                                error) ||
         (maker->old &&
          !content_cache_rebuild(maker->cache, maker->old, maker->source, maker->progress, error))))
        return FALSE;

    maker->folder = content_cache_make_folder(maker->cache, error);
    if (!maker->folder)
        return FALSE;
    maker->storage = storage_scratch_new(maker->folder);
    maker->scratch = object_store_new(maker->storage, NULL, maker->release->store->now);
    object_store_encrypt(maker->scratch, maker->release->store->secret);
    maker->plain = pack_writer_new(maker->scratch, maker->progress);
    maker->smallest = pack_writer_new(maker->scratch, maker->progress);
    return TRUE;
}

static gboolean saves_enough(guint64 bytes, guint64 to_beat)
{
    return bytes < to_beat - to_beat / WORTHWHILE_SAVING;
}

static gboolean finish(PatchMaker *maker, GError **error)
{
    guint64 limit = maker->order->limit;
    const RecordPatch *plain = store_variant(maker, DELTA_PLAIN, error);
    const RecordPatch *smallest = plain ? store_variant(maker, DELTA_SMALLEST, error) : NULL;
    if (!smallest || !object_store_drain(maker->scratch, NULL, error))
        return FALSE;

    if (plain->bytes < limit && !publish(maker, plain, error))
        return FALSE;
    /* A large component must not hide what the variant saves those who lack it. */
    gboolean is_worthwhile =
        saves_enough(smallest->bytes, MIN(plain->bytes, limit)) ||
        (smallest->bytes < limit &&
         saves_enough(record_patch_base_bytes(smallest), record_patch_base_bytes(plain)));
    if (is_worthwhile && !publish(maker, smallest, error))
        return FALSE;
    Comparison *comparison = maker->order->comparison;
    return !comparison || comparison_price_patch(comparison, maker->release->record, maker->scratch,
                                                 maker->progress, error);
}

/* Damage ends only this patch. */
static gboolean attempt(gboolean (*step)(PatchMaker *, GError **), PatchMaker *maker,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (maker->order->damage || step(maker, &cause))
        return TRUE;
    if (!fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    maker->order->damage = g_steal_pointer(&cause);
    return TRUE;
}

static gboolean make_one(gpointer makers, gsize index, guint worker, GError **error)
{
    return attempt(make_segments, ((GPtrArray *)makers)->pdata[index], error);
}

static gboolean make_all(Release *release, PatchOrder *orders, guint count, const PatchReuse *reuse,
                         ContentCache *cache, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) makers = g_ptr_array_new_with_free_func(patch_maker_free);
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    guint64 total = 0;
    for (PatchOrder *order = orders; order < orders + count; order++) {
        PatchMaker *maker = g_new(PatchMaker, 1);
        *maker = (PatchMaker){
            .release = release,
            .order = order,
            .old = order->old,
            .old_manifest = order->old ? order->old->manifest : NULL,
            .reuse = reuse,
            .cache = cache,
            .progress = progress,
            .proofs = delta_proofs_new(),
            .variants = record_new(release->record->version),
            .made = g_ptr_array_new_with_free_func(made_free),
        };
        g_ptr_array_add(makers, maker);
        if (!attempt(prepare, maker, error))
            return FALSE;
        g_ptr_array_add(needed, maker->source);
        total += manifest_input(release).size + maker->output->size - (reuse ? reuse->size : 0);
    }
    Layout *whole = layout_whole(release->manifest);
    g_ptr_array_add(needed, whole);
    content_cache_trim(cache, needed);
    layout_free(whole);

    progress_begin(progress, PHASE_DIFF, total);
    if (!parallel_run(count, count, make_one, makers, progress, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!attempt(finish, makers->pdata[i], error))
            return FALSE;
    return TRUE;
}

guint patch_batch_size(void)
{
    return (parallel_cores() + CORES_A_PATCH - 1) / CORES_A_PATCH;
}

gboolean patch_make(Release *release, PatchOrder *orders, guint count, ContentCache *cache,
                    Progress *progress, GError **error)
{
    return !count || make_all(release, orders, count, NULL, cache, progress, error);
}

gboolean patch_make_from_nothing(Release *release, const PatchReuse *reuse, ContentCache *cache,
                                 Progress *progress, GError **error)
{
    PatchOrder order = {NULL, release->record->install_bytes, DELTA_BOTH_VARIANTS};
    return make_all(release, &order, 1, reuse, cache, progress, error) &&
           (!order.damage || fail_with(error, &order.damage));
}

gboolean patch_is_intact(const ObjectStore *store, const RecordPatch *patch, Progress *progress)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    if (!release_list_payloads(store, patch, pieces, progress, NULL))
        return FALSE;
    pieces_normalize(pieces);
    for (guint first = 0, count = 0; first < pieces->len; first += count) {
        count = pieces_in_object(pieces, first);
        if (!object_store_holds(store, &g_array_index(pieces, Piece, first), count))
            return FALSE;
    }
    return TRUE;
}

void patch_add_copy(Record *record, const RecordPatch *patch)
{
    RecordPatch *copy = record_add_patch(record, &patch->from);
    copy->uses = g_strdupv(patch->uses);
    copy->table = blob_copy(&patch->table);
    copy->bytes = patch->bytes;
    copy->work = patch->work;
    copy->to = patch->to;
    copy->plain_only = patch->plain_only;
    memcpy(copy->component_bytes, patch->component_bytes, sizeof copy->component_bytes);
}
