#include "engine/own_program.h"

#include "engine/bundle_home.h"
#include "engine/launcher_private.h"
#include "format/profile_read.h"
#include "platform/fs.h"

static char *path_beside(const char *path, const char *name, const char *suffix)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *whole_name = g_strconcat(name, suffix, NULL);
    return g_build_filename(folder, whole_name, NULL);
}

char *own_program_stub(Launcher *launcher)
{
    g_autofree char *versions = bundle_versions_folder(NULL);
    g_autofree char *executable = system_executable();
    g_autofree char *own_profile = path_beside(executable, PROFILE_FILE_NAME, NULL);
    if (!versions || !g_str_equal(own_profile, launcher_profile_path(launcher)))
        return NULL;
    g_autofree char *name = g_strconcat(launcher_profile(launcher)->id, "-launcher", NULL);
    g_autofree char *stub = path_beside(versions, name, system_program_suffix());
    return fs_type(stub) != FS_ABSENT ? g_steal_pointer(&stub) : NULL;
}

GStrv own_program_command(Launcher *launcher)
{
    g_autofree char *stub = own_program_stub(launcher);
    if (stub)
        return g_strdupv((char *[]){stub, NULL});
    g_autofree char *executable = system_executable();
    g_autofree char *window = path_beside(executable, "outrider", system_program_suffix());
    return g_strdupv(
        (char *[]){window, "--profile", (char *)launcher_profile_path(launcher), NULL});
}

gboolean own_program_is_plain_path(const char *path)
{
    for (const char *at = path; *at; at++)
        if (g_ascii_iscntrl(*at))
            return FALSE;
    return g_utf8_validate(path, -1, NULL);
}
