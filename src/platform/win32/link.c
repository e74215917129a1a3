/* Symbolic links, which Windows allows only to administrators and in Developer Mode. */
#include "platform/win32/api.h"

#include <winioctl.h>

#define ALLOW_UNPRIVILEGED_CREATE 0x2

/* REPARSE_DATA_BUFFER, which only the driver kit declares. A junction has no `flags`. */
typedef struct {
    ULONG tag;
    USHORT size, reserved;
    USHORT substitute_offset, substitute_size, print_offset, print_size;
    ULONG flags;
    BYTE rest[MAXIMUM_REPARSE_DATA_BUFFER_SIZE];
} ReparseData;

gboolean fs_make_link(const char *path, const char *target, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *reached = g_build_filename(folder, target, NULL);
    DWORD kind = fs_type(reached) == FS_FOLDER ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0;
    g_autofree char *native = g_strdelimit(g_strdup(target), "/", '\\');
    g_autofree wchar_t *wide_target = wide_from_utf8(native);
    g_autofree wchar_t *wide = wide_path(path);
    if (!CreateSymbolicLinkW(wide, wide_target, kind | ALLOW_UNPRIVILEGED_CREATE)) {
        DWORD number = GetLastError();
        if (number != ERROR_PRIVILEGE_NOT_HELD && number != ERROR_INVALID_FUNCTION &&
            number != ERROR_INVALID_PARAMETER)
            return fail_windows(error, ACT_WRITE, path, number);
    }
    /* Wine reports success and makes nothing. */
    return fs_type(path) == FS_LINK || fail_path(error, ACT_WRITE, path, CAUSE_NO_LINKS);
}

char *fs_read_link(const char *path, GError **error)
{
    g_autofree ReparseData *data = g_new0(ReparseData, 1);
    g_auto(Handle) link = handle_open(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
    DWORD size = 0;
    if (!handle_is_valid(link) ||
        !DeviceIoControl(link, FSCTL_GET_REPARSE_POINT, NULL, 0, data, sizeof *data, &size, NULL)) {
        fail_windows(error, ACT_READ, path, GetLastError());
        return NULL;
    }
    gboolean is_symbolic = data->tag == IO_REPARSE_TAG_SYMLINK;
    gsize start = data->print_offset +
                  (is_symbolic ? offsetof(ReparseData, rest) : offsetof(ReparseData, flags));
    if ((!is_symbolic && data->tag != IO_REPARSE_TAG_MOUNT_POINT) ||
        start + data->print_size > size) {
        fail_path(error, ACT_READ, path, CAUSE_NOT_A_FILE);
        return NULL;
    }
    g_autofree wchar_t *target = g_malloc0(data->print_size + 2 * sizeof(wchar_t));
    memcpy(target, (const BYTE *)data + start, data->print_size);
    return g_strdelimit(wide_to_utf8(target), "\\", '/');
}
