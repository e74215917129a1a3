#include "delta/transform/container/parts.h"

#include "delta/ranges.h"
#include "delta/transform/container/inflater.h"

#define CACHED_PAGES 2
#define MAX_BOOKMARKS 48

typedef struct {
    DeltaRange plain;
    Buffer bytes;
} Page;

/* A deflate stream can only be read forwards, so its state is kept at the start of each page. */
typedef struct {
    guint64 offset; /* in the unpacked space */
    Inflater *inflater;
} Bookmark;

struct PartReader {
    const DeltaInput *real;
    const GArray *parts;
    Buffer stored;
    Page pages[CACHED_PAGES]; /* the last used first */
    Bookmark bookmarks[MAX_BOOKMARKS];
    guint bookmarks_made;
};

guint64 parts_end(const GArray *parts)
{
    return parts->len ? range_end(&g_array_index(parts, Part, parts->len - 1).plain) : 0;
}

static gboolean unpack_lz4(PartReader *reader, const Part *part, guint8 *plain, GError **error)
{
    guint8 *stored = buffer_reserve(&reader->stored, part->stored.size);
    if (!reader->real->read(reader->real->user, part->stored.offset, stored, part->stored.size,
                            error))
        return FALSE;
    if (!block_unpack(part->packing, stored, part->stored.size, plain, part->plain.size))
        memset(plain, 0, part->plain.size);
    return TRUE;
}

/* The latest one of the part that is not after `offset`, or NULL. */
static const Bookmark *find_bookmark(const PartReader *reader, const Part *part, guint64 offset)
{
    const Bookmark *best = NULL;
    for (const Bookmark *mark = reader->bookmarks; mark < reader->bookmarks + MAX_BOOKMARKS; mark++)
        if (mark->offset > (best ? best->offset : part->plain.offset) && mark->offset <= offset)
            best = mark;
    return best;
}

static void add_bookmark(PartReader *reader, const Part *part, guint64 offset, Inflater *inflater)
{
    const Bookmark *known = find_bookmark(reader, part, offset);
    if (known && known->offset == offset)
        return;
    Bookmark *oldest = &reader->bookmarks[reader->bookmarks_made++ % MAX_BOOKMARKS];
    g_clear_pointer(&oldest->inflater, inflater_free);
    *oldest = (Bookmark){offset, inflater_copy(inflater)};
}

static gboolean inflate_page(PartReader *reader, const Part *part, guint64 offset, guint8 *plain,
                             GError **error)
{
    const Bookmark *mark = find_bookmark(reader, part, offset);
    g_autoptr(Inflater) inflater =
        mark ? inflater_copy(mark->inflater) : inflater_new(reader->real, part->stored);
    for (guint64 at = mark ? mark->offset : part->plain.offset; at <= offset; at += BLOCK_PAGE) {
        gsize room = MIN(range_end(&part->plain) - at, BLOCK_PAGE), size = 0;
        if (!inflater_read(inflater, plain, room, &size, error))
            return FALSE;
        memset(plain + size, 0, room - size);
        if (at + room < range_end(&part->plain))
            add_bookmark(reader, part, at + room, inflater);
    }
    return TRUE;
}

static const Page *page_at(PartReader *reader, const Part *part, guint64 offset, GError **error)
{
    offset -= (offset - part->plain.offset) % BLOCK_PAGE;
    Page *pages = reader->pages;
    guint found = 0;
    while (found + 1 < CACHED_PAGES && pages[found].plain.offset != offset)
        found++;
    Page page = pages[found];
    memmove(pages + 1, pages, found * sizeof page);
    pages[0] = page;
    if (page.plain.offset == offset)
        return pages;

    pages->plain.offset = G_MAXUINT64;
    guint8 *plain = buffer_reserve(&pages->bytes, MIN(part->plain.size, BLOCK_PAGE));
    if (!(packing_is_deflate(part->packing) ? inflate_page(reader, part, offset, plain, error)
                                            : unpack_lz4(reader, part, plain, error)))
        return NULL;
    pages->plain = (DeltaRange){offset, MIN(range_end(&part->plain) - offset, BLOCK_PAGE)};
    return pages;
}

static gboolean read_part(PartReader *reader, const Part *part, guint64 start, guint64 end,
                          guint8 *buffer, GError **error)
{
    if (part->packing == PACKING_NONE)
        return reader->real->read(reader->real->user,
                                  part->stored.offset + (start - part->plain.offset), buffer,
                                  end - start, error);
    for (guint64 at = start, stop; at < end; at = stop) {
        const Page *page = page_at(reader, part, at, error);
        if (!page)
            return FALSE;
        stop = MIN(end, range_end(&page->plain));
        memcpy(buffer + (at - start), page->bytes.data + (at - page->plain.offset), stop - at);
    }
    return TRUE;
}

static gboolean read_parts(gpointer user, guint64 offset, void *buffer, gsize size, GError **error)
{
    PartReader *reader = user;
    const GArray *parts = reader->parts;
    memset(buffer, 0, size);
    for (guint i = ranges_find(parts, offset); i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        if (part->plain.offset >= offset + size)
            break;
        guint64 start = MAX(offset, part->plain.offset);
        guint64 end = MIN(offset + size, range_end(&part->plain));
        if (!read_part(reader, part, start, end, (guint8 *)buffer + (start - offset), error))
            return FALSE;
    }
    return TRUE;
}

PartReader *part_reader_new(const DeltaInput *real, const GArray *parts)
{
    PartReader *reader = g_new(PartReader, 1);
    *reader = (PartReader){real, parts};
    for (guint i = 0; i < CACHED_PAGES; i++)
        reader->pages[i].plain.offset = G_MAXUINT64;
    return reader;
}

void part_reader_free(PartReader *reader)
{
    buffer_clear(&reader->stored);
    for (guint i = 0; i < CACHED_PAGES; i++)
        buffer_clear(&reader->pages[i].bytes);
    for (guint i = 0; i < MAX_BOOKMARKS; i++)
        g_clear_pointer(&reader->bookmarks[i].inflater, inflater_free);
    g_free(reader);
}

DeltaInput part_reader_input(PartReader *reader)
{
    return (DeltaInput){parts_end(reader->parts), read_parts, reader};
}
