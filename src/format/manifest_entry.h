/* A manifest's entries (its files, folders and links), and their limits. */
#pragma once

#include "base/digest.h"
#include "format/component.h"

#define MANIFEST_MAX_SIZE (256u << 20)
#define MANIFEST_MAX_ENTRIES 2000000
#define MANIFEST_MAX_ARGUMENTS 1000
#define MANIFEST_MAX_BUILD_SIZE (G_GUINT64_CONSTANT(1) << 50)

typedef enum {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_LINK,
} EntryType;

typedef struct {
    const char *path;
    const char *target; /* of a link; else NULL */
    EntryType type;
    gboolean executable, keep; /* these four are zero but for files */
    guint64 size;
    Digest hash;
    guint component; /* 0 for the base game, or the component's index plus 1 */
    guint number;    /* its index in the whole manifest, which no selection changes */
} ManifestEntry;

static inline ComponentSet entry_components(const ManifestEntry *entry)
{
    return entry->component ? component_bit(entry->component - 1) : 0;
}
