/*
 * Files and folders. Paths are UTF-8 with "/" or the system's separator, and of any length.
 *
 * Errors name the path and a remedy: FAIL_MISSING, FAIL_DISK_FULL, FAIL_BUSY (another program
 * holds the file) or FAIL_DISK. Nothing here is durable until it is flushed.
 */
#pragma once

#include "base/digest.h"
#include "base/progress.h"
#include "platform/file.h"

typedef enum {
    FS_ABSENT,
    FS_FILE,
    FS_FOLDER,
    FS_LINK,
    FS_OTHER,
} FsType;

typedef struct {
    FsType type;
    gboolean executable; /* always FALSE on Windows */
    guint64 size;
    guint64 allocated; /* bytes on the disk, fewer for a sparse file; `size` where unknown */
    gint64 modified;   /* nanoseconds since 1970 */
} FsInfo;

/* Follows no link in the last name. A path that is not there, or is under a file, is FS_ABSENT. */
MUST_CHECK gboolean fs_stat(const char *path, FsInfo *info, GError **error);
/* The same, with FS_ABSENT for any error. */
FsType fs_type(const char *path);
/* The names in a folder as they are spelt on disk, sorted by bytes. */
GStrv fs_list(const char *folder, GError **error);
/* An absolute path with its links resolved, as far as it exists. */
char *fs_resolve(const char *path);
/* Whether it is `top` or lies under it, by their spelling alone. */
gboolean path_is_within(const char *path, const char *top);
/* The same, wherever “..” and links lead. */
gboolean fs_is_within(const char *path, const char *folder);

/* Makes the missing parents too; a folder that is already there is no error. */
MUST_CHECK gboolean fs_make_folders(const char *path, GError **error);
/* A new folder that only this user can read, under `parent` or the system's place for them. */
char *fs_make_temporary_folder(const char *parent, GError **error);
MUST_CHECK gboolean fs_make_link(const char *path, const char *target, GError **error);
char *fs_read_link(const char *path, GError **error);
/* Does nothing on a file system that has no modes. */
MUST_CHECK gboolean fs_set_executable(const char *path, gboolean executable, GError **error);

/* Whether it changed the owner's right to write in a folder. Windows' folders have no such bit. */
gboolean fs_set_folder_writable(const char *path, gboolean writable);
/*
 * When root works in another user's folder, gives that user a folder or empty file, so that they
 * can go on. Whatever is made here gets that by itself, private files aside. Windows has it by
 * inheritance.
 */
void fs_inherit_owner(const char *path);

/*
 * Permission bits and modification time, of a file or folder, as far as the volume holds them; for
 * root, the owner too.
 */
MUST_CHECK gboolean fs_copy_attributes(const char *from, const char *to, GError **error);
/*
 * Lets whoever may read the folder that `path` lies in read `path` too, whatever the umask was. It
 * does so as far as the volume and the owner allow. Windows has that by inheritance.
 */
void fs_inherit_readers(const char *path);

/* Whether a rename between the two can work; judged by their nearest existing parents. */
gboolean fs_same_volume(const char *a, const char *b);
/*
 * Both retry for a while when another program holds the file. The first replaces nothing. To change
 * only the case of a name, go by way of another: exFAT and Wine refuse or ignore the direct rename.
 */
MUST_CHECK gboolean fs_rename(const char *from, const char *to, GError **error);
MUST_CHECK gboolean fs_rename_over(const char *from, const char *to, GError **error);
/* Removes a file, a link or an empty folder; one that is not there is no error. */
MUST_CHECK gboolean fs_remove(const char *path, GError **error);
/* For Outrider's own folders only. Follows no link. */
MUST_CHECK gboolean fs_remove_tree(const char *path, GError **error);

MUST_CHECK gboolean fs_flush_folder(const char *path, GError **error);
/* Flushes files that lie on the volume of `folder`, all at once where the system can. */
MUST_CHECK gboolean fs_flush_files(const char *folder, const char *const *paths, gsize count,
                                   Progress *progress, GError **error);
/* The same for folders. One that is gone, or is a folder no longer, is no error. */
MUST_CHECK gboolean fs_flush_folders(const char *folder, const char *const *paths, gsize count,
                                     GError **error);
/* What this user may still write on the volume of `path`, or of its nearest existing parent. */
MUST_CHECK gboolean fs_free_space(const char *path, guint64 *bytes, GError **error);

/* A whole small file, with a NUL after its last byte; FAIL_DAMAGED when longer than `limit`. */
GBytes *fs_read_all(const char *path, gsize limit, GError **error);

typedef enum {
    FS_SAVE_DURABLE = 0,        /* temporary file, flush, rename, folder flush */
    FS_SAVE_NO_FLUSH = 1 << 0,  /* for caches: whole after a kill, but not after a power cut */
    FS_SAVE_PRIVATE = 1 << 1,   /* only this user can read it, from its first byte on */
    FS_SAVE_NEW = 1 << 2,       /* FAIL_BUSY when the path exists */
    FS_SAVE_SHARED = 1 << 3,    /* as fs_inherit_readers, before the file takes its name */
    FS_SAVE_FOR_OWNER = 1 << 4, /* a private file too gets fs_inherit_owner */
} FsSaveFlags;

/* The path holds the new bytes or is as it was. Its folder must exist. */
MUST_CHECK gboolean fs_save(const char *path, const void *data, gsize size, FsSaveFlags flags,
                            GError **error);

/* Makes the folder that `path` lies in, and saves the file there for this user alone. */
MUST_CHECK gboolean fs_save_private(const char *path, const void *data, gsize size,
                                    gboolean durable, GError **error);
/* Whether a file's name is one that fs_save uses on the way, and a kill may leave. */
gboolean fs_is_temporary(const char *name);

/* Both add what they read to `progress` and heed its cancel. Either result may be NULL. */
MUST_CHECK gboolean fs_hash(const char *path, Digest *hash, guint64 *size, Progress *progress,
                            GError **error);
/* Replaces the contents of `to`, and gives the hash of what it wrote. Does not flush. */
MUST_CHECK gboolean fs_copy(const char *from, const char *to, Digest *hash, Progress *progress,
                            GError **error);
