#include "fetch/from_patch.h"

#include "base/parallel.h"
#include "base/wire.h"
#include "delta/apply.h"
#include "fetch/assembly_private.h"
#include "fetch/documents.h"
#include "fetch/group_spaces.h"
#include "fetch/layout_reader.h"

/* Threads that only wait for the network while every core is patching. */
#define PREFETCH_THREADS 2
#define PASSES 4

typedef enum {
    SEGMENT_SKIPPED,
    SEGMENT_CHOSEN,  /* it has to be applied */
    SEGMENT_EARLIER, /* an earlier run has applied it */
} SegmentPlan;

typedef struct {
    Assembly *assembly;
    const PatchTable *table;
    ContentLocator locate;
    gpointer user;
    Progress *progress;
    Layout *old, *new;
    LayoutReader *old_reader, *new_reader;
    GPtrArray *spaces;     /* GroupSpaces */
    SegmentPlan *plans;    /* one for each segment */
    guint pass;            /* see pass_of */
    GAsyncQueue *appliers; /* one for each core, which bounds both the CPU and the memory used */
} PatchFill;

static void patching_clear(PatchFill *fill)
{
    g_ptr_array_unref(fill->spaces);
    layout_reader_free(fill->old_reader);
    layout_reader_free(fill->new_reader);
    layout_free(fill->old);
    layout_free(fill->new);
    g_free(fill->plans);
    g_async_queue_unref(fill->appliers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PatchFill, patching_clear)

static const PatchSegment *segment_at(const PatchFill *fill, gsize index)
{
    return &g_array_index(fill->table->contents, PatchSegment, index);
}

static char *locate_new(gpointer user, const Content *content)
{
    PatchFill *fill = user;
    const char *path = assembly_output(fill->assembly, content)->path;
    return path ? g_strdup(path) : fill->locate(fill->user, content);
}

static gboolean is_resumed(Output *output)
{
    return output->resumed;
}

static gboolean is_unwanted(Output *output)
{
    return !output->path;
}

static gboolean makes_any(const PatchFill *fill, const PatchSegment *segment,
                          gboolean (*test)(Output *output))
{
    LayoutWalk part = layout_walk(fill->new, segment->offset, segment->size);
    while (layout_step(&part))
        if (test(assembly_output(fill->assembly, part.content)))
            return TRUE;
    return FALSE;
}

/*
 * Whether a later run could tell that the segment was applied. With a part of its output not
 * written, only the hashes of whole files can show that.
 */
static gboolean leaves_proof(const PatchFill *fill, const PatchSegment *segment)
{
    if (!makes_any(fill, segment, is_unwanted))
        return TRUE;
    LayoutWalk part = layout_walk(fill->new, segment->offset, segment->size);
    while (layout_step(&part))
        if (part.size < part.content->size &&
            output_is_pending(assembly_output(fill->assembly, part.content)))
            return FALSE;
    return TRUE;
}

/* Not worth its download when most of what it reads is gone. */
static gboolean has_its_sources(const PatchFill *fill, const PatchSegment *segment)
{
    guint64 present = 0, absent = 0;
    for (guint i = 0; i < segment->source_count; i++) {
        const PatchRange *range = &segment->sources[i];
        if (!range_fits(range->offset, range->size, fill->old->size))
            return FALSE;
        LayoutWalk part = layout_walk(fill->old, range->offset, range->size);
        while (layout_step(&part)) {
            g_autofree char *path = fill->locate(fill->user, part.content);
            *(path ? &present : &absent) += part.size;
        }
    }
    return present >= absent;
}

/* Whether an earlier run or patch has left the segment's output in the files. */
static gboolean is_on_disk(const PatchFill *fill, const PatchSegment *segment, Writer *writer)
{
    g_autoptr(Hasher) hasher = hasher_new();
    LayoutWalk part = layout_walk(fill->new, segment->offset, segment->size);
    while (layout_step(&part)) {
        Output *output = assembly_output(fill->assembly, part.content);
        if (!output->inherited ||
            !writer_hash(writer, output, part.offset, part.size, hasher, NULL))
            return FALSE;
    }
    Digest hash = hasher_finish(hasher);
    return digest_equal(&hash, &segment->hash);
}

static gboolean choose_segment(gpointer user, gsize index, guint worker, GError **error)
{
    PatchFill *fill = user;
    const PatchSegment *segment = segment_at(fill, index);
    if (!range_fits(segment->offset, segment->size, fill->new->size))
        return TRUE;
    if (!fill->assembly->patched && makes_any(fill, segment, is_resumed))
        fill->plans[index] = SEGMENT_EARLIER;
    if (!makes_any(fill, segment, output_is_pending))
        return TRUE;

    g_auto(Writer) writer = assembly_writer(fill->assembly, fill->progress);
    if (!is_on_disk(fill, segment, &writer)) {
        gboolean usable = repo_segment_is_usable(segment) && has_its_sources(fill, segment);
        fill->plans[index] = usable ? SEGMENT_CHOSEN : SEGMENT_SKIPPED;
        return TRUE;
    }
    LayoutWalk part = layout_walk(fill->new, segment->offset, segment->size);
    while (layout_step(&part)) {
        Output *output = assembly_output(fill->assembly, part.content);
        if (output_is_pending(output) &&
            !writer_keep(&writer, output, part.offset, NULL, part.size, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    PatchFill *fill;
    const PatchSegment *segment;
    Writer *writer;
    guint64 at; /* in the new space */
} Application;

static gboolean write_output(gpointer user, const guint8 *data, gsize size, GError **error)
{
    Application *application = user;
    PatchFill *fill = application->fill;
    LayoutWalk part = layout_walk(fill->new, application->at, size);
    application->at += size;
    while (layout_step(&part)) {
        Output *output = assembly_output(fill->assembly, part.content);
        if (output_is_pending(output) && !writer_put(application->writer, output, part.offset,
                                                     data + part.before, (gsize)part.size, error))
            return FALSE;
    }
    return progress_check(fill->progress, error);
}

static gboolean apply_payload(gpointer user, guint index, const guint8 *payload, GError **error)
{
    Application *application = user;
    PatchFill *fill = application->fill;
    const GroupSpaces *spaces = group_spaces_at(fill->spaces, application->segment->offset);
    const DeltaJob job = {
        .kind = application->segment->kind,
        .size = application->segment->size,
        .payload = payload,
        .payload_size = application->segment->payload.size,
        .old = &spaces->old.input,
        .new = &spaces->new.input,
        .write = write_output,
        .user = application,
        .proofs = fill->assembly->proofs,
    };
    DeltaApplier *applier = g_async_queue_pop(fill->appliers);
    gboolean applied = delta_apply(applier, &job, error);
    g_async_queue_push(fill->appliers, applier);
    return applied;
}

/* The base game comes before the groups that read it, and in each, what reads new output is last.
 */
static guint pass_of(const PatchFill *fill, const PatchSegment *segment)
{
    gboolean follows_base = group_spaces_at(fill->spaces, segment->offset)->old.then != NULL;
    return (follows_base ? 2 : 0) + (delta_kind_reads_new(segment->kind) ? 1 : 0);
}

static gboolean apply_segment(gpointer user, gsize index, guint worker, GError **error)
{
    PatchFill *fill = user;
    const PatchSegment *segment = segment_at(fill, index);
    if (fill->plans[index] != SEGMENT_CHOSEN || pass_of(fill, segment) != fill->pass ||
        !assembly_goes_on(fill->assembly))
        return TRUE;

    g_auto(Writer) writer = assembly_writer(fill->assembly, fill->progress);
    Application application = {fill, segment, &writer, segment->offset};
    g_autoptr(GError) cause = NULL;
    const RepoSource *source = fill->assembly->source;
    if (!leaves_proof(fill, segment))
        source = source_keeping(source);
    if (repo_read_pieces(source, &segment->payload, 1, apply_payload, &application, fill->progress,
                         &cause))
        return TRUE;
    if (!fail_is(cause, FAIL_DAMAGED))
        return fail_with(error, &cause);
    g_info("patch segment %u is left to the next route: %s", (guint)index, cause->message);
    return TRUE;
}

static guint64 held_bytes(const PatchFill *fill)
{
    const RepoSource *source = fill->assembly->source;
    guint64 bytes = 0;
    for (guint i = 0; source->held && i < fill->table->contents->len; i++)
        if (fill->plans[i] == SEGMENT_CHOSEN)
            bytes += source->held(source->self, &segment_at(fill, i)->payload);
    return bytes;
}

static gboolean apply_chosen(PatchFill *fill, GError **error)
{
    guint count = fill->table->contents->len, cores = parallel_cores();
    guint64 bytes[SEGMENT_EARLIER + 1] = {0};
    for (guint i = 0; i < count; i++)
        bytes[fill->plans[i]] += segment_at(fill, i)->payload.size;
    if (bytes[SEGMENT_CHOSEN] || bytes[SEGMENT_EARLIER])
        fill->assembly->patched = TRUE;
    if (!bytes[SEGMENT_CHOSEN])
        return TRUE;

    guint64 held = held_bytes(fill);
    progress_begin(fill->progress, PHASE_DOWNLOAD, bytes[SEGMENT_CHOSEN] + bytes[SEGMENT_EARLIER]);
    progress_add_earlier(fill->progress, bytes[SEGMENT_EARLIER]);
    progress_set_least(fill->progress, bytes[SEGMENT_EARLIER] + held);
    for (guint i = 0; i < cores; i++)
        g_async_queue_push(fill->appliers, delta_applier_new());
    guint threads = MAX(cores + PREFETCH_THREADS, source_link(fill->assembly->source).requests);
    for (; fill->pass < PASSES; fill->pass++)
        if (!parallel_run(count, threads, apply_segment, fill, fill->progress, error))
            return FALSE;
    return TRUE;
}

gboolean assembly_apply_patch(Assembly *assembly, const PatchTable *table, const Manifest *old,
                              ContentLocator locate, gpointer user, Progress *progress,
                              GError **error)
{
    g_auto(PatchFill) fill = {
        .assembly = assembly,
        .table = table,
        .locate = locate,
        .user = user,
        .progress = progress,
        .old = layout_patch_source(old),
        .plans = g_new0(SegmentPlan, table->contents->len),
        .appliers = g_async_queue_new_full((GDestroyNotify)delta_applier_free),
    };
    fill.new = layout_patch_output(assembly->manifest, fill.old);
    fill.old_reader = layout_reader_new(fill.old, locate, user);
    fill.new_reader = layout_reader_new(fill.new, locate_new, &fill);
    layout_reader_tolerate_gaps(fill.old_reader);
    layout_reader_tolerate_gaps(fill.new_reader);
    fill.spaces = group_spaces_list(fill.old, layout_reader_input(fill.old_reader), fill.new,
                                    layout_reader_input(fill.new_reader));

    assembly_begin_pass(assembly);
    return parallel_run(table->contents->len, parallel_cores(), choose_segment, &fill, progress,
                        error) &&
           apply_chosen(&fill, error);
}
