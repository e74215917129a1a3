#include "delta/transform/container/make.h"

#include "delta/encode/pass.h"
#include "delta/encode/stream.h"
#include "delta/ranges.h"
#include "delta/transform/container/find.h"
#include "delta/transform/container/parts.h"

/* Packing is slow, so these segments are short: about two seconds of it at most. */
#define OUTPUT_DIVISOR 6
/* A long zip entry is never cut, so its description may be too much for a player's memory. */
#define MAX_RAW_SIZE (6u << 20)

/* One side of the diff. */
typedef struct {
    const DeltaInput *real;
    GArray *parts;
    GArray *starts; /* in the unpacked space: of every part, and of the files inside them */
} Unpacked;

typedef struct {
    Unpacked old, new;
    InnerEncode encode_inner;
} ContainerMaker;

static Unpacked unpacked_new(const DeltaInput *real)
{
    return (Unpacked){real, parts_new(), g_array_new(FALSE, FALSE, sizeof(guint64))};
}

static void container_maker_clear(ContainerMaker *maker)
{
    g_array_unref(maker->old.parts);
    g_array_unref(maker->old.starts);
    g_array_unref(maker->new.parts);
    g_array_unref(maker->new.starts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ContainerMaker, container_maker_clear)

/* Lets the transform for executables find those that are entries, and those between them. */
static void find_starts(Unpacked *space)
{
    const DeltaInput *real = space->real;
    for (guint i = 0, file = 0; i < space->parts->len; i++) {
        const Part *part = &g_array_index(space->parts, Part, i);
        g_array_append_val(space->starts, part->plain.offset);
        for (; part->packing == PACKING_NONE && file < real->start_count &&
               real->starts[file] < range_end(&part->stored);
             file++) {
            guint64 start = part->plain.offset + (real->starts[file] - part->stored.offset);
            if (real->starts[file] > part->stored.offset)
                g_array_append_val(space->starts, start);
        }
    }
}

static DeltaInput unpacked_input(const Unpacked *space, PartReader *reader)
{
    DeltaInput input = part_reader_input(reader);
    input.starts = (const guint64 *)space->starts->data;
    input.start_count = space->starts->len;
    return input;
}

static void add_block(GArray *parts, const Block *block)
{
    Part part = {{parts_end(parts), block->plain_size}, block->stored, block->packing};
    g_array_append_val(parts, part);
}

static void add_bytes(GArray *parts, guint64 start, guint64 end)
{
    Part part = {{parts_end(parts), end - start}, {start, end - start}, PACKING_NONE};
    if (start < end)
        g_array_append_val(parts, part);
}

/* The claimed ranges end to end, with their proven blocks unpacked. */
static void lay_out_new(GArray *parts, const Claims *claims, SegmentRules *rules)
{
    for (guint i = 0, next = 0; i < claims->ranges->len; i++) {
        const DeltaRange *range = &g_array_index(claims->ranges, DeltaRange, i);
        guint64 start = parts_end(parts), at = range->offset;
        for (; next < claims->proven->len; next++) {
            const Block *block = &g_array_index(claims->proven, Block, next);
            if (block->stored.offset >= range_end(range))
                break;
            add_bytes(parts, at, block->stored.offset);
            g_array_append_vals(rules->atoms, &(DeltaRange){parts_end(parts), block->plain_size},
                                1);
            add_block(parts, block);
            at = range_end(&block->stored);
        }
        add_bytes(parts, at, range_end(range));
        g_array_append_vals(rules->fences, &(DeltaRange){start, parts_end(parts) - start}, 1);
    }
}

/* Every old block unpacked, and then the old space as it is, for the blocks that stay packed. */
static gboolean lay_out_old(Unpacked *old, Progress *progress, GError **error)
{
    g_autoptr(GArray) blocks = container_find_blocks(old->real, progress, error);
    if (!blocks)
        return FALSE;
    for (guint i = 0; i < blocks->len; i++) {
        if (g_array_index(blocks, Block, i).plain_size >= LEAST_BLOCK_SIZE)
            add_block(old->parts, &g_array_index(blocks, Block, i));
    }
    add_bytes(old->parts, 0, old->real->size);
    return TRUE;
}

/* A part that is not packed may be cut; the others are atoms. */
static Part clip_part(Part part, guint64 start, guint64 end)
{
    if (part.packing != PACKING_NONE)
        return part;
    start = MAX(start, part.plain.offset);
    guint64 size = MIN(end, range_end(&part.plain)) - start;
    return (Part){{start, size}, {part.stored.offset + (start - part.plain.offset), size}};
}

static guint64 real_offset(const GArray *parts, guint64 offset, gboolean is_end)
{
    const Part *part = &g_array_index(parts, Part, ranges_find(parts, offset - (guint)is_end));
    if (offset == range_end(&part->plain))
        return range_end(&part->stored);
    return part->stored.offset + (offset - part->plain.offset);
}

static void put_outputs(const GArray *parts, Segment *segment, GByteArray *header)
{
    guint64 end = segment->offset + segment->size;
    guint first = ranges_find(parts, segment->offset), last = ranges_find(parts, end - 1);
    wire_put_number(header, last + 1 - first);
    for (guint i = first; i <= last; i++) {
        Part part = clip_part(g_array_index(parts, Part, i), segment->offset, end);
        wire_put_number(header, part.packing);
        wire_put_number(header, part.plain.size);
        segment->info.work += packing_work(part.packing, part.plain.size);
        if (packing_is_deflate(part.packing))
            segment->info.uses |= USES_DEFLATE;
    }
}

/* Lists the old parts that the matches touch, and makes the segment's sources the real ones. */
static void put_sources(const GArray *parts, Segment *segment, GByteArray *header)
{
    g_autoptr(GArray) used = g_steal_pointer(&segment->sources);
    ranges_coarsen(used, G_MAXUINT);
    segment->sources = ranges_new();
    guint64 last = used->len ? range_end(&g_array_index(used, DeltaRange, used->len - 1)) : 0;

    guint64 plain_end = 0, stored_end = 0;
    for (guint next; (next = ranges_find(used, plain_end)) < used->len;) {
        guint64 start = MAX(plain_end, g_array_index(used, DeltaRange, next).offset);
        Part part = clip_part(g_array_index(parts, Part, ranges_find(parts, start)), start, last);
        wire_put_number(header, packing_is_deflate(part.packing) ? PACKING_DEFLATE_1
                                                                 : MIN(part.packing, PACKING_LZ4));
        wire_put_number(header, part.plain.offset - plain_end);
        wire_put_number(header, part.plain.size);
        wire_put_signed(header, (gint64)(part.stored.offset - stored_end));
        if (part.packing != PACKING_NONE)
            wire_put_number(header, part.stored.size);
        ranges_add(segment->sources, part.stored, 0);
        segment->info.work += unpacking_work(part.packing, part.plain.size);
        plain_end = range_end(&part.plain);
        stored_end = range_end(&part.stored);
    }
}

static gboolean encode_unpacked(const ContainerMaker *maker, Segment *segment, GError **error)
{
    g_autoptr(PartReader) old_reader = part_reader_new(maker->old.real, maker->old.parts);
    g_autoptr(PartReader) new_reader = part_reader_new(maker->new.real, maker->new.parts);
    DeltaInput old = unpacked_input(&maker->old, old_reader);
    DeltaInput new = unpacked_input(&maker->new, new_reader);
    if (!maker->encode_inner(segment, &old, &new, error))
        return FALSE;

    g_autoptr(GByteArray) header = g_byte_array_new();
    wire_put_number(header, segment->info.kind);
    put_outputs(maker->new.parts, segment, header);
    put_sources(maker->old.parts, segment, header);
    g_autoptr(GByteArray) stream = g_byte_array_new();
    stream_put(stream, header, MATTER_NUMBERS, FALSE);
    g_byte_array_prepend(segment->payload, stream->data, stream->len);
    segment->info.kind = KIND_CONTAINER;
    segment->info.uses |= USES_CONTAINER;
    return TRUE;
}

static gboolean encode(gpointer self, Segment *segment, GError **error)
{
    const ContainerMaker *maker = self;
    const DeltaInput *real = maker->new.real;
    DeltaSegment *info = &segment->info;
    info->variants = DELTA_SMALLEST;
    info->offset = real_offset(maker->new.parts, segment->offset, FALSE);
    info->size =
        real_offset(maker->new.parts, segment->offset + segment->size, TRUE) - info->offset;
    gboolean fits = matches_raw_size(segment->matches, 0, segment->size) <= MAX_RAW_SIZE;
    if (fits && !encode_unpacked(maker, segment, error))
        return FALSE;

    g_autofree guint8 *stored = g_malloc(info->size);
    if (!real->read(real->user, info->offset, stored, info->size, error))
        return FALSE;
    info->hash = digest_of(stored, info->size);
    if (fits)
        return TRUE;
    MatchSources none = {maker->old.real, g_array_set_size(segment->matches, 0)};
    g_autoptr(Edits) literals = edits_new(&none, stored, (guint32)info->size, error);
    if (literals)
        segment_put_edits(segment, literals, 0);
    return literals != NULL;
}

gboolean container_make(const DeltaInput *old, const Claims *claims, InnerEncode encode_inner,
                        DeltaEmit emit, gpointer user, GError **error)
{
    if (!claims->ranges->len)
        return TRUE;
    g_auto(ContainerMaker) maker = {unpacked_new(old), unpacked_new(claims->new), encode_inner};
    g_auto(SegmentRules) rules = segment_rules_new(OUTPUT_DIVISOR);
    lay_out_new(maker.new.parts, claims, &rules);
    if (!lay_out_old(&maker.old, claims->progress, error))
        return FALSE;
    find_starts(&maker.old);
    find_starts(&maker.new);
    g_autoptr(PartReader) old_reader = part_reader_new(old, maker.old.parts);
    g_autoptr(PartReader) new_reader = part_reader_new(claims->new, maker.new.parts);
    DeltaInput old_input = part_reader_input(old_reader), new_input = part_reader_input(new_reader);
    Pass pass = {&old_input, &new_input, &rules, .encode = encode,
                 &maker,     emit,       user,   claims->progress};
    return pass_run(&pass, error);
}
