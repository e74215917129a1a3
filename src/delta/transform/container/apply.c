#include "delta/transform/container/apply.h"

#include "delta/encode/edits_format.h"
#include "delta/encode/stream.h"
#include "delta/transform/container/parts.h"
#include "delta/transform/container/proofs.h"

#define MAX_PARTS (1u << 19)

/* Takes the unpacked output, and packs it part by part. */
typedef struct {
    const DeltaJob *job;
    const Part *part;
    guint64 filled; /* of that part */
    guint64 written;
    Packer *packer;
    Buffer page, proven;
} Repacking;

static gboolean pass_on(gpointer user, const guint8 *data, gsize size, GError **error)
{
    Repacking *repacking = user;
    if (size > repacking->job->size - repacking->written)
        return fail_payload(error);
    repacking->written += size;
    return repacking->job->write(repacking->job->user, data, size, error);
}

static gboolean fill_page(Repacking *repacking, const guint8 *data, gsize size, GError **error)
{
    const Part *part = repacking->part;
    guint8 *page = buffer_reserve(&repacking->page, MIN(part->plain.size, BLOCK_PAGE));
    gsize length = repacking->filled % BLOCK_PAGE + size;
    memcpy(page + length - size, data, size);
    gboolean is_last = repacking->filled + size == part->plain.size;
    if (!is_last && length < BLOCK_PAGE)
        return TRUE;
    gsize proven = length == part->plain.size ? proofs_find(repacking->job->proofs, part->packing,
                                                            page, length, &repacking->proven)
                                              : 0;
    return proven ? pass_on(repacking, repacking->proven.data, proven, error)
                  : packer_put(repacking->packer, part->packing, page, length, is_last, error);
}

static gboolean pack(gpointer user, const guint8 *data, gsize size, GError **error)
{
    Repacking *repacking = user;
    while (size) {
        const Part *part = repacking->part;
        gsize taken = MIN(size, part->plain.size - repacking->filled);
        taken = MIN(taken, BLOCK_PAGE - repacking->filled % BLOCK_PAGE);
        if (!(part->packing == PACKING_NONE ? pass_on(repacking, data, taken, error)
                                            : fill_page(repacking, data, taken, error)))
            return FALSE;
        data += taken;
        size -= taken;
        repacking->filled += taken;
        if (repacking->filled == part->plain.size) {
            repacking->part++;
            repacking->filled = 0;
        }
    }
    return TRUE;
}

gboolean container_read_outputs(Wire *wire, guint kind, guint *inner_kind, GArray *parts)
{
    *inner_kind = kind == KIND_UNITYFS ? KIND_EDITS : (guint)wire_number_to(wire, G_MAXUINT);
    Packing last = kind == KIND_UNITYFS ? PACKING_LZ4HC_12 : PACKING_DEFLATE_9;
    for (guint64 left = wire_number_to(wire, MAX_PARTS); left; left--) {
        Part part = {.packing = (Packing)wire_number_to(wire, last)};
        guint64 most =
            part.packing == PACKING_NONE ? EDITS_MAX_OUTPUT : packing_max_plain(part.packing);
        part.plain = (DeltaRange){parts_end(parts), wire_number_to(wire, most)};
        if (!part.plain.size)
            return FALSE;
        g_array_append_val(parts, part);
    }
    return !wire->bad;
}

static gboolean read_sources(Wire *wire, const DeltaJob *job, GArray *parts)
{
    Packing last = job->kind == KIND_UNITYFS ? PACKING_LZ4 : PACKING_DEFLATE_1;
    guint64 stored_end = 0;
    while (wire_left(wire)) {
        Part part = {.packing = (Packing)wire_number_to(wire, last)};
        gboolean packed = part.packing != PACKING_NONE;
        guint64 end = parts_end(parts);
        part.plain.offset = end + wire_number_to(wire, G_MAXINT64 - end);
        part.plain.size = wire_number_to(wire, G_MAXINT64 - part.plain.offset);
        part.stored.offset = stored_end + (guint64)wire_signed(wire);
        part.stored.size = packed ? wire_number(wire) : part.plain.size;
        if (!range_fits(part.stored.offset, part.stored.size, job->old->size) || !part.plain.size ||
            (packed && !block_sizes_fit(part.packing, part.stored.size, part.plain.size)) ||
            parts->len == MAX_PARTS)
            return FALSE;
        stored_end = part.stored.offset + part.stored.size;
        g_array_append_val(parts, part);
    }
    return !wire->bad;
}

gboolean container_apply(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                         KindApply apply_inner, GError **error)
{
    Stream stream = stream_read(&payload, CONTAINER_MAX_HEADER);
    g_autofree guint8 *room = g_malloc(stream_room(&stream));
    Wire header = stream_unpack(&stream, room);
    g_autoptr(GArray) outputs = parts_new();
    g_autoptr(GArray) sources = parts_new();
    guint kind = 0;
    if (!container_read_outputs(&header, job->kind, &kind, outputs) ||
        !read_sources(&header, job, sources))
        return fail_payload(error);

    g_autoptr(PartReader) reader = part_reader_new(job->old, sources);
    DeltaInput old = part_reader_input(reader);
    Repacking repacking = {job, (const Part *)outputs->data};
    g_autoptr(Packer) packer = packer_new(pass_on, &repacking);
    repacking.packer = packer;
    DeltaJob inner = {kind, parts_end(outputs), .old = &old, .write = pack, .user = &repacking};
    gboolean played = apply_inner(decoder, payload, &inner, error);
    buffer_clear(&repacking.page);
    buffer_clear(&repacking.proven);
    return played && (repacking.written == job->size || fail_payload(error));
}
