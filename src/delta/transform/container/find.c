#include "delta/transform/container/find.h"

#include "delta/transform/container/unityfs.h"
#include "delta/transform/container/zip.h"

#define READ_SIZE (1u << 20)
#define LONGEST_SIGNATURE 8

typedef struct {
    const char *signature;
    gsize signature_size;
    ContainerRead read;
} ContainerFormat;

static const ContainerFormat formats[] = {
    {UNITYFS_SIGNATURE, sizeof UNITYFS_SIGNATURE - 1, unityfs_read},
    {ZIP_SIGNATURE, sizeof ZIP_SIGNATURE - 1, zip_read_entry},
};

/* The position of the first signature that begins between `at` and `end`, or `end`. */
static gsize find_signature(const ContainerFormat *format, const guint8 *data, gsize at, gsize end)
{
    for (; at < end; at++) {
        const guint8 *found = memchr(data + at, format->signature[0], end - at);
        if (!found)
            break;
        at = (gsize)(found - data);
        if (memcmp(found, format->signature, format->signature_size) == 0)
            return at;
    }
    return end;
}

/* Reads the containers that begin in `end` bytes at *next, and moves that past them. */
static gboolean search(const DeltaInput *input, const guint8 *data, gsize end, guint64 *next,
                       GArray *blocks, GError **error)
{
    guint64 start = *next;
    gsize found[G_N_ELEMENTS(formats)] = {0};
    while (*next < start + end) {
        gsize at = (gsize)(*next - start);
        guint first = 0;
        for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
            if (found[i] <= at)
                found[i] = find_signature(&formats[i], data, at, end);
            if (found[i] < found[first])
                first = i;
        }
        *next = start + found[first];
        if (found[first] < end && !formats[first].read(input, next, blocks, error))
            return FALSE;
    }
    return TRUE;
}

GArray *container_find_blocks(const DeltaInput *input, Progress *progress, GError **error)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    g_autofree guint8 *data = g_malloc(MIN(READ_SIZE, input->size));
    for (guint64 next = 0; input->size - next >= LONGEST_SIGNATURE;) {
        gsize size = MIN(READ_SIZE, input->size - next);
        if (!progress_check(progress, error) ||
            !input->read(input->user, next, data, size, error) ||
            !search(input, data, size - LONGEST_SIGNATURE + 1, &next, blocks, error))
            return NULL;
    }
    return g_steal_pointer(&blocks);
}
