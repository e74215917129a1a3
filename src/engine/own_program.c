#include "engine/own_program.h"

#include "base/home.h"
#include "engine/launcher_private.h"
#include "format/profile_read.h"
#include "platform/fs.h"

char *own_program_stub(Launcher *launcher)
{
    g_autofree char *executable = system_executable();
    g_autofree char *version = g_path_get_dirname(executable);
    g_autofree char *versions = g_path_get_dirname(version);
    g_autofree char *home = g_path_get_dirname(versions);
    g_autofree char *own_profile = g_build_filename(version, PROFILE_FILE_NAME, NULL);
    g_autofree char *name =
        g_strconcat(launcher_profile(launcher)->id, "-launcher", system_program_suffix(), NULL);
    g_autofree char *stub = g_build_filename(home, name, NULL);
    gboolean usable = g_str_has_suffix(versions, G_DIR_SEPARATOR_S HOME_VERSIONS) &&
                      g_str_equal(own_profile, launcher_profile_path(launcher)) &&
                      fs_type(stub) != FS_ABSENT;
    return usable ? g_steal_pointer(&stub) : NULL;
}

char *own_program_window(void)
{
    g_autofree char *executable = system_executable();
    g_autofree char *folder = g_path_get_dirname(executable);
    g_autofree char *name = g_strconcat("outrider", system_program_suffix(), NULL);
    return g_build_filename(folder, name, NULL);
}

gboolean own_program_is_plain_path(const char *path)
{
    for (const char *at = path; *at; at++)
        if (g_ascii_iscntrl(*at))
            return FALSE;
    return g_utf8_validate(path, -1, NULL);
}
