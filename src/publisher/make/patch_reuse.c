#include "publisher/make/patch_reuse.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "base/wire.h"
#include "delta/apply.h"
#include "delta/ranges.h"
#include "fetch/documents.h"
#include "fetch/layout_reader.h"
#include "platform/fs.h"

#define READ_SIZE ((gsize)256 << 10)

/* A range of the earlier space at whose two ends both variants end a segment. */
typedef struct {
    DeltaRange range;
    guint plain, plain_end, smallest, smallest_end; /* its segments in the two tables */
    guint64 place;                                  /* in the new space */
    gboolean stands;
} Stretch;

typedef struct {
    const ReuseSource *source;
    const Release *release;
    Progress *progress;
    PatchTable *plain, *smallest;
    Layout *old, *old_whole, *new, *new_whole;
    LayoutReader *reader;
    GHashTable *new_chunks; /* Digest -> Chunk */
    GArray *stretches;
} ReuseSearch;

static void reuse_search_clear(ReuseSearch *search)
{
    layout_reader_free(search->reader);
    layout_free(search->old);
    layout_free(search->old_whole);
    layout_free(search->new);
    layout_free(search->new_whole);
    patch_table_free(search->plain);
    patch_table_free(search->smallest);
    g_hash_table_unref(search->new_chunks);
    g_array_unref(search->stretches);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReuseSearch, reuse_search_clear)

static const PatchSegment *segment_at(const PatchTable *table, guint index)
{
    return &g_array_index(table->contents, PatchSegment, index);
}

/* Moves on by one segment, unless there is none or it leaves a gap. */
static gboolean take_next(const PatchTable *table, guint *index, guint64 *end)
{
    if (*index == table->contents->len || segment_at(table, *index)->offset != *end)
        return FALSE;
    *end += segment_at(table, (*index)++)->size;
    return TRUE;
}

static void list_stretches(ReuseSearch *search)
{
    Stretch next = {0};
    guint64 plain = 0, smallest = 0;
    while (plain <= smallest ? take_next(search->plain, &next.plain_end, &plain)
                             : take_next(search->smallest, &next.smallest_end, &smallest)) {
        if (plain != smallest || plain > search->old->size)
            continue;
        next.range.size = plain - next.range.offset;
        g_array_append_val(search->stretches, next);
        next.range.offset = plain;
        next.plain = next.plain_end;
        next.smallest = next.smallest_end;
    }
}

static const Chunk *chunk_at(const GArray *chunks, guint64 offset)
{
    guint low = 0, high = chunks->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(g_array_index(chunks, Chunk, middle).offset <= offset ? &low : &high) = middle;
    }
    return &g_array_index(chunks, Chunk, low);
}

/* Where a byte of the earlier space has probably gone: with its content, or else its chunk. */
static gboolean follow(const ReuseSearch *search, guint64 offset, guint64 *place)
{
    const Content *before = &search->old->contents[layout_index_at(search->old, offset)];
    const Content *after = layout_find(search->new, &before->hash);
    guint64 inner = offset - before->offset;
    if (!after && search->source->chunks && search->source->chunks->len) {
        guint64 at = layout_find(search->old_whole, &before->hash)->offset + inner;
        const Chunk *chunk = chunk_at(search->source->chunks, at);
        const Chunk *moved = g_hash_table_lookup(search->new_chunks, &chunk->hash);
        at += moved ? moved->offset - chunk->offset : 0;
        if (!moved || at >= search->new_whole->size)
            return FALSE;
        const Content *holder =
            &search->new_whole->contents[layout_index_at(search->new_whole, at)];
        after = layout_find(search->new, &holder->hash);
        inner = at - holder->offset;
    }
    if (after)
        *place = after->offset + inner;
    return after != NULL;
}

/* Hashes a range of the input, and with `copy` also writes it there from `at` on. */
static gboolean read_range(const DeltaInput *input, DeltaRange range, File *copy, guint64 at,
                           Digest *hash, GError **error)
{
    g_autoptr(Hasher) hasher = hasher_new();
    g_autofree guint8 *buffer = g_malloc(READ_SIZE);
    for (guint64 done = 0; done < range.size; done += READ_SIZE) {
        gsize size = (gsize)MIN(range.size - done, READ_SIZE);
        if (!input->read(input->user, range.offset + done, buffer, size, error) ||
            (copy && !file_write(copy, at + done, buffer, size, error)))
            return FALSE;
        hasher_add(hasher, buffer, size);
    }
    *hash = hasher_finish(hasher);
    return TRUE;
}

static gboolean can_move(const ReuseSearch *search, const PatchSegment *segment)
{
    return repo_segment_is_usable(segment) && !delta_kind_reads_new(segment->kind) &&
           object_store_holds(search->source->store, &segment->payload, 1);
}

static ComponentSet components_at(const Layout *layout, guint64 offset)
{
    return layout->contents[layout_index_at(layout, offset)].components;
}

/* No segment may hold bytes of a component that some of its players lack. */
static gboolean lies_in_one_group(const Layout *layout, guint64 offset, guint64 size)
{
    return range_fits(offset, size, layout->size) &&
           components_at(layout, offset) == components_at(layout, offset + size - 1);
}

static gboolean check_stretch(gpointer user, gsize index, guint worker, GError **error)
{
    const ReuseSearch *search = user;
    Stretch *stretch = &g_array_index(search->stretches, Stretch, index);
    if (!follow(search, stretch->range.offset, &stretch->place) ||
        !lies_in_one_group(search->new, stretch->place, stretch->range.size))
        return TRUE;
    for (guint i = stretch->plain; i < stretch->plain_end; i++) {
        const PatchSegment *segment = segment_at(search->plain, i);
        DeltaRange range = {stretch->place + segment->offset - stretch->range.offset,
                            segment->size};
        Digest hash;
        if (!read_range(layout_reader_input(search->reader), range, NULL, 0, &hash, error))
            return FALSE;
        if (!digest_equal(&hash, &segment->hash) || !can_move(search, segment))
            return TRUE;
    }
    for (guint i = stretch->smallest; i < stretch->smallest_end; i++)
        if (!can_move(search, segment_at(search->smallest, i)))
            return TRUE;
    stretch->stands = TRUE;
    return TRUE;
}

static gboolean is_shared(const ReuseSearch *search, const Stretch *stretch)
{
    return stretch->plain_end - stretch->plain == 1 &&
           stretch->smallest_end - stretch->smallest == 1 &&
           digest_equal(&segment_at(search->plain, stretch->plain)->payload.hash,
                        &segment_at(search->smallest, stretch->smallest)->payload.hash);
}

/* A table does not keep each segment's work, so the patch's is spread over them. */
static void take_stretch(const ReuseSearch *search, const Stretch *stretch, double extra_work,
                         PatchReuse *reuse)
{
    const RecordPatch *plain = search->source->plain;
    double work = 1000.0 * (double)plain->work / (double)MAX(plain->bytes, 1);
    gboolean shared = is_shared(search, stretch);
    guint first = reuse->segments->len;
    for (guint i = stretch->plain; i < stretch->plain_end; i++) {
        const PatchSegment *segment = segment_at(search->plain, i);
        ReusedSegment reused = {*segment, shared ? DELTA_BOTH : DELTA_PLAIN,
                                (guint64)(work * segment->payload.size),
                                delta_uses_of_names(plain->uses)};
        g_array_append_val(reuse->segments, reused);
    }
    for (guint i = stretch->smallest; !shared && i < stretch->smallest_end; i++) {
        const PatchSegment *segment = segment_at(search->smallest, i);
        ReusedSegment reused = {
            *segment, DELTA_SMALLEST,
            (guint64)(work * segment->payload.size + extra_work * (double)segment->size),
            delta_uses_of_names(search->source->smallest->uses)};
        g_array_append_val(reuse->segments, reused);
    }
    for (guint i = first; i < reuse->segments->len; i++) {
        ReusedSegment *reused = &g_array_index(reuse->segments, ReusedSegment, i);
        PatchSegment *segment = &reused->segment;
        reused->components = components_at(search->new, stretch->place);
        segment->offset += stretch->place - stretch->range.offset;
        segment->sources = NULL;
        segment->source_count = 0;
    }
    ranges_add(reuse->ranges, (DeltaRange){stretch->place, stretch->range.size}, 0);
    reuse->size += stretch->range.size;
}

static int by_place(gconstpointer left, gconstpointer right)
{
    const Stretch *a = left, *b = right;
    return COMPARE(a->place, b->place);
}

static PatchReuse *take_standing(ReuseSearch *search)
{
    guint64 differing = 1, end = 0;
    for (guint i = 0; i < search->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(search->stretches, Stretch, i);
        differing += is_shared(search, stretch) ? 0 : stretch->range.size;
    }
    guint64 plain = search->source->plain->work, smallest = search->source->smallest->work;
    double extra_work = 1000.0 * (double)(smallest - MIN(plain, smallest)) / (double)differing;

    PatchReuse *reuse = g_new(PatchReuse, 1);
    *reuse = (PatchReuse){g_array_new(FALSE, FALSE, sizeof(ReusedSegment)), ranges_new()};
    g_array_sort(search->stretches, by_place);
    for (guint i = 0; i < search->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(search->stretches, Stretch, i);
        if (!stretch->stands || stretch->place < end)
            continue;
        take_stretch(search, stretch, extra_work, reuse);
        end = stretch->place + stretch->range.size;
    }
    return reuse;
}

PatchReuse *patch_reuse_find(const ReuseSource *source, const Release *release, ContentCache *cache,
                             Progress *progress, GError **error)
{
    g_autoptr(Layout) nothing = layout_patch_source(NULL);
    g_auto(ReuseSearch) search = {
        .source = source,
        .release = release,
        .progress = progress,
        .old = layout_patch_output(source->manifest, nothing),
        .old_whole = layout_whole(source->manifest),
        .new = layout_patch_output(release->manifest, nothing),
        .new_whole = layout_whole(release->manifest),
        .new_chunks = g_hash_table_new(digest_hash, digest_equal),
        .stretches = g_array_new(FALSE, FALSE, sizeof(Stretch)),
    };
    search.reader = layout_reader_new(search.new, content_cache_locate, cache);
    search.plain = repo_read_patch_table(&source->store->source, source->plain, progress, error);
    if (search.plain)
        search.smallest =
            repo_read_patch_table(&source->store->source, source->smallest, progress, error);
    if (!search.smallest)
        return NULL;
    for (guint i = release->chunks->len; i > 0; i--) {
        Chunk *chunk = &g_array_index(release->chunks, Chunk, i - 1);
        g_hash_table_insert(search.new_chunks, &chunk->hash, chunk);
    }
    list_stretches(&search);
    return parallel_run(search.stretches->len, parallel_cores(), check_stretch, &search, progress,
                        error)
               ? take_standing(&search)
               : NULL;
}

void patch_reuse_free(PatchReuse *reuse)
{
    if (!reuse)
        return;
    g_array_unref(reuse->segments);
    g_array_unref(reuse->ranges);
    g_free(reuse);
}

gboolean patch_reuse_covers(const PatchReuse *reuse, guint64 offset, guint64 size)
{
    return reuse && ranges_cover(reuse->ranges, (DeltaRange){offset, size});
}

GArray *patch_reuse_in_group(const PatchReuse *reuse, const LayoutGroup *group)
{
    GArray *inside = ranges_new();
    for (guint i = 0; reuse && i < reuse->ranges->len; i++) {
        const DeltaRange *range = &g_array_index(reuse->ranges, DeltaRange, i);
        guint64 start = MAX(range->offset, group->offset);
        guint64 end = MIN(range_end(range), group->offset + group->size);
        if (start < end)
            ranges_add(inside, (DeltaRange){start - group->offset, end - start}, 0);
    }
    return inside;
}

static gboolean copy_part(const DeltaInput *input, const LayoutWalk *part, const char *path,
                          PatchTable *table, GError **error)
{
    /* Of no kind, so it is never applied: it only says what the file already holds. */
    PatchSegment held = {.offset = part->content->offset + part->offset, .size = part->size};
    g_autoptr(File) file = file_open(path, FILE_MODE_UPDATE, error);
    if (!file || !read_range(input, (DeltaRange){held.offset, held.size}, file, part->offset,
                             &held.hash, error))
        return FALSE;
    patch_table_add(table->contents, &held);
    return TRUE;
}

gboolean patch_reuse_skip_in_test(const PatchReuse *reuse, const Layout *output,
                                  const DeltaInput *input, Assembly *assembly, PatchTable *table,
                                  Progress *progress, GError **error)
{
    for (guint i = table->contents->len; i > 0; i--)
        if (patch_reuse_covers(reuse, segment_at(table, i - 1)->offset,
                               segment_at(table, i - 1)->size))
            g_array_remove_index(table->contents, i - 1);
    for (guint i = 0; i < reuse->ranges->len; i++) {
        const DeltaRange *range = &g_array_index(reuse->ranges, DeltaRange, i);
        for (LayoutWalk part = layout_walk(output, range->offset, range->size);
             layout_step(&part);) {
            const char *path = assembly_path(assembly, &part.content->hash);
            if (path && !copy_part(input, &part, path, table, error))
                return FALSE;
        }
    }
    return assembly_resume(assembly, progress, error);
}
