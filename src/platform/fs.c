/* The parts of fs.h that are made of its other parts. */
#include "platform/fs.h"

#include "base/digest.h"
#include "base/parallel.h"
#include "platform/backend.h"

/* Small enough to stay in the CPU's cache between the read and the hash. */
#define STREAM_BUFFER ((gsize)128 * 1024)
#define EARLY_FLUSH_STEP ((guint64)8 * 1024 * 1024)
#define FLUSH_THREADS 8
#define SAVE_PREFIX ".saving-"

FsType fs_type(const char *path)
{
    FsInfo info;
    return fs_stat(path, &info, NULL) ? info.type : FS_ABSENT;
}

gboolean fs_remove_tree(const char *path, GError **error)
{
    if (fs_type(path) != FS_FOLDER)
        return fs_remove(path, error);
    fs_set_folder_writable(path, TRUE);
    g_auto(GStrv) names = fs_list(path, error);
    if (!names)
        return FALSE;
    for (char **name = names; *name; name++) {
        g_autofree char *child = g_strconcat(path, "/", *name, NULL);
        if (!fs_remove_tree(child, error))
            return FALSE;
    }
    return fs_remove(path, error);
}

static gboolean flush_one(gpointer user, gsize index, guint worker, GError **error)
{
    const char *const *paths = user;
    return backend_flush_file(paths[index], error);
}

gboolean fs_flush_each(const char *const *paths, gsize count, Progress *progress, GError **error)
{
    return parallel_run(count, FLUSH_THREADS, flush_one, (gpointer)paths, progress, error);
}

GBytes *fs_read_all(const char *path, gsize limit, GError **error)
{
    g_autoptr(File) file = file_open(path, FILE_MODE_READ, error);
    guint64 size = 0;
    if (!file || !file_size(file, &size, error))
        return NULL;
    if (size > limit)
        return fail_null(error, FAIL_DAMAGED,
                         _("“%s” is far too large for what it should hold. Check that it is the "
                           "right file."),
                         path);

    g_autofree char *data = g_malloc(size + 1);
    gssize got = file_read_some(file, 0, data, size, error);
    if (got < 0)
        return NULL;
    data[got] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), (gsize)got);
}

static gboolean write_new_file(const char *temporary, const char *path, const void *data,
                               gsize size, FsSaveFlags flags, GError **error)
{
    g_autoptr(File) file =
        backend_create_file(temporary, path, (flags & FS_SAVE_PRIVATE) != 0, error);
    if (file && (flags & FS_SAVE_FOR_OWNER))
        fs_inherit_owner(temporary);
    return file && file_write(file, 0, data, size, error) &&
           ((flags & FS_SAVE_NO_FLUSH) || file_flush(file, error));
}

gboolean fs_save(const char *path, const void *data, gsize size, FsSaveFlags flags, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = path_with_random_name(folder, SAVE_PREFIX);
    gboolean written = write_new_file(temporary, path, data, size, flags, error);
    if (written && (flags & FS_SAVE_SHARED))
        fs_inherit_readers(temporary);
    gboolean placed = written && ((flags & FS_SAVE_NEW) ? backend_claim_name(temporary, path, error)
                                                        : fs_rename_over(temporary, path, error));
    if (!placed) {
        if (!fs_remove(temporary, NULL))
            g_info("Left %s behind", temporary);
        return FALSE;
    }
    return (flags & FS_SAVE_NO_FLUSH) || fs_flush_folder(folder, error);
}

gboolean fs_is_temporary(const char *name)
{
    return g_str_has_prefix(name, SAVE_PREFIX);
}

/* Hashes all of `from`, and writes it to `to` when there is one. */
static gboolean stream(File *from, File *to, Digest *hash, guint64 *size, Progress *progress,
                       GError **error)
{
    g_autoptr(Hasher) hasher = hasher_new();
    g_autofree guint8 *buffer = g_malloc(STREAM_BUFFER);
    guint64 offset = 0;
    gssize got = 0;
    do {
        if (!progress_check(progress, error))
            return FALSE;
        got = file_read_some(from, offset, buffer, STREAM_BUFFER, error);
        if (got < 0 || (to && !file_write(to, offset, buffer, (gsize)got, error)))
            return FALSE;
        hasher_add(hasher, buffer, (gsize)got);
        progress_add(progress, (guint64)got);
        offset += (guint64)got;
        if (to && got > 0 && offset % EARLY_FLUSH_STEP == 0)
            file_start_flush(to, offset - EARLY_FLUSH_STEP, EARLY_FLUSH_STEP);
    } while ((gsize)got == STREAM_BUFFER);

    if (hash)
        *hash = hasher_finish(hasher);
    if (size)
        *size = offset;
    return TRUE;
}

gboolean fs_hash(const char *path, Digest *hash, guint64 *size, Progress *progress, GError **error)
{
    g_autoptr(File) file = file_open(path, FILE_MODE_READ, error);
    return file && stream(file, NULL, hash, size, progress, error);
}

gboolean fs_copy(const char *from, const char *to, Digest *hash, Progress *progress, GError **error)
{
    g_autoptr(File) source = file_open(from, FILE_MODE_READ, error);
    if (!source)
        return FALSE;
    g_autoptr(File) target = file_open(to, FILE_MODE_REPLACE, error);
    return target && stream(source, target, hash, NULL, progress, error);
}

gboolean file_read(File *file, guint64 offset, void *buffer, gsize size, GError **error)
{
    gssize got = file_read_some(file, offset, buffer, size, error);
    if (got < 0)
        return FALSE;
    if ((gsize)got < size)
        return fail(error, FAIL_DAMAGED, _("“%s” is shorter than it should be."), file_path(file));
    return TRUE;
}

gboolean fs_save_private(const char *path, const void *data, gsize size, gboolean durable,
                         GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    FsSaveFlags flags =
        FS_SAVE_PRIVATE | FS_SAVE_FOR_OWNER | (durable ? FS_SAVE_DURABLE : FS_SAVE_NO_FLUSH);
    return fs_make_folders(folder, error) && fs_save(path, data, size, flags, error);
}

char *path_with_random_name(const char *folder, const char *prefix)
{
    guint32 random[2];
    system_random(random, sizeof random);
    g_autofree char *name = g_strdup_printf("%s%08x%08x", prefix, random[0], random[1]);
    return g_build_filename(folder, name, NULL);
}

gboolean path_is_within(const char *path, const char *top)
{
    gsize length = strlen(top);
    if (length == 0 || strncmp(path, top, length) != 0)
        return FALSE;
    return path[length] == '\0' || G_IS_DIR_SEPARATOR(path[length]) ||
           G_IS_DIR_SEPARATOR(top[length - 1]);
}

gboolean fs_is_within(const char *path, const char *folder)
{
    g_autofree char *inner = fs_resolve(path), *outer = fs_resolve(folder);
    return path_is_within(inner, outer);
}
