#include "engine/play/game_file.h"

#include "engine/launcher_private.h"
#include "platform/fs.h"

#include <string.h>

#define ABANDONED_NANOSECONDS (G_GINT64_CONSTANT(7) * 24 * 3600 * 1000000000)

char *game_file_path(Launcher *launcher, const char *folder, const char *prefix)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *name = g_strconcat(prefix, "-", unique, NULL);
    g_autofree char *within = launcher_user_path(launcher, USER_FOLDER_STATE, folder);
    game_files_sweep(launcher, folder, NULL);
    return g_build_filename(within, name, NULL);
}

/* One write covers the old text too, so that no reader finds the end of that behind the new. */
static gboolean overwrite(const char *path, const void *data, gsize size, GError **error)
{
    g_autoptr(File) file = file_open(path, FILE_MODE_UPDATE, error);
    guint64 old_size = 0;
    if (!file || !file_size(file, &old_size, error))
        return FALSE;
    gsize padded = MAX(size, (gsize)MIN(old_size, G_MAXUINT16));
    g_autofree char *text = g_strnfill(padded, ' ');
    memcpy(text, data, size);
    return file_write(file, 0, text, padded, error) && file_set_size(file, size, error);
}

gboolean game_file_write(const char *path, const void *data, gsize size, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (fs_save_private(path, data, size, FALSE, &cause))
        return TRUE;
    /* Windows renames nothing over a file that is open, whatever its reader shares. */
    return fail_is(cause, FAIL_BUSY) ? overwrite(path, data, size, error)
                                     : fail_with(error, &cause);
}

void game_file_remove(const char *path)
{
    if (!fs_remove(path, NULL))
        g_info("a file of a game that has ended was not removed");
}

void game_files_sweep(Launcher *launcher, const char *folder, const char *prefix)
{
    g_autofree char *within = launcher_user_path(launcher, USER_FOLDER_STATE, folder);
    g_auto(GStrv) names = fs_list(within, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(within, *name, NULL);
        FsInfo info;
        if ((prefix && g_str_has_prefix(*name, prefix)) ||
            (fs_stat(path, &info, NULL) &&
             g_get_real_time() * 1000 - info.modified > ABANDONED_NANOSECONDS))
            game_file_remove(path);
    }
}
