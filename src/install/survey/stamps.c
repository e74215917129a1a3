#include "install/survey/stamps.h"

#include "install/metadata_folder.h"

#define COARSE_NANOSECONDS 10000000 /* exFAT's step; FAT's is a multiple of it */
#define FLAG_BITS 2

Stamp stamp_of(const FsInfo *info)
{
    return (guint64)info->modified << FLAG_BITS | (info->executable ? 2 : 0) | 1;
}

Stamp stamp_as_changed(Stamp stamp)
{
    return stamp & ~(Stamp)1;
}

static char *stamps_path(const char *dir, const Manifest *manifest)
{
    return metadata_path(dir, METADATA_MANIFESTS "/%s.stamps", digest_hex(&manifest->id).text);
}

/*
 * On a coarse clock, a file that was stamped in the tick in which the stamps were saved may have
 * been edited later in that tick. Git calls this "racily clean".
 */
static gboolean is_racy(Stamp stamp, const FsInfo *saved)
{
    return saved->modified % COARSE_NANOSECONDS == 0 &&
           stamp >> FLAG_BITS == stamp_of(saved) >> FLAG_BITS;
}

Stamp *stamps_load(const char *dir, const Manifest *manifest)
{
    Stamp *stamps = g_new0(Stamp, manifest->count);
    g_autofree char *path = stamps_path(dir, manifest);
    g_autoptr(GBytes) payload = metadata_load(path, NULL);
    FsInfo saved;
    if (!payload || !fs_stat(path, &saved, NULL))
        return stamps;

    Wire wire = metadata_wire(payload);
    Digest id = wire_digest(&wire);
    if (!digest_equal(&id, &manifest->id))
        return stamps;
    for (guint number = 0, i = 0; i < manifest->count; number++) {
        Stamp stamp = wire_number(&wire);
        if (manifest->entries[i].number == number)
            stamps[i++] = is_racy(stamp, &saved) ? 0 : stamp;
    }
    return stamps;
}

void stamps_save(const char *dir, const Manifest *manifest, const Stamp *stamps)
{
    g_autofree char *path = stamps_path(dir, manifest);
    g_autoptr(GByteArray) document = metadata_document_new();
    wire_put_digest(document, &manifest->id);
    for (guint number = 0, i = 0; number < manifest->whole->count; number++) {
        gboolean is_selected = i < manifest->count && manifest->entries[i].number == number;
        wire_put_number(document, is_selected ? stamps[i++] : 0);
    }
    g_autoptr(GError) error = NULL;
    log_and_ignore(metadata_save(path, document, FS_SAVE_NO_FLUSH, &error), &error);
}
