#include "engine/bundle_home.h"

#include "base/home.h"
#include "platform/fs.h"
#include "platform/system.h"

int bundle_version_number(const char *name)
{
    guint64 number = 0;
    return g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT - 2, &number, NULL) ? (int)number : 0;
}

char *bundle_versions_folder(int *own)
{
    g_autofree char *executable = system_executable();
    g_autofree char *version = g_path_get_dirname(executable);
    g_autofree char *version_name = g_path_get_basename(version);
    g_autofree char *folder = g_path_get_dirname(version);
    g_autofree char *folder_name = g_path_get_basename(folder);
    g_autofree char *mark = g_build_filename(version, HOME_VERSION_NAME, NULL);
    int number = bundle_version_number(version_name);
    if (!number || !g_str_equal(folder_name, HOME_VERSIONS) || fs_type(mark) != FS_FILE)
        return NULL;
    if (own)
        *own = number;
    return g_steal_pointer(&folder);
}
