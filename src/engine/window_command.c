#include "engine/window_command.h"

#include "engine/bundle_home.h"
#include "format/fields.h"
#include "install/metadata_folder.h"
#include "platform/common.h"
#include "platform/fs.h"

/* In a bundle it is the stub, as a version's own folder goes when a later one has come. */
static char *window_program(const Launcher *launcher, const char *versions)
{
    g_autofree char *own = versions ? g_strdup(versions) : system_executable();
    g_autofree char *folder = g_path_get_dirname(own);
    g_autofree char *name = g_strconcat(versions ? launcher_profile(launcher)->id : "outrider",
                                        versions ? "-launcher" : "", system_program_suffix(), NULL);
    return g_build_filename(folder, name, NULL);
}

GStrv window_command(Launcher *launcher)
{
    g_autofree char *versions = bundle_versions_folder(NULL);
    g_autofree char *program = window_program(launcher, versions);
    if (fs_type(program) == FS_ABSENT)
        return NULL;
    const char *profile = launcher_profile_path(launcher);
    gboolean bundled = versions && path_is_within(profile, versions);
    return g_strdupv((char *[]){program, bundled ? NULL : "--profile", (char *)profile, NULL});
}

void window_command_note(Launcher *launcher, Install *install)
{
    g_auto(GStrv) command = install_is_locked(install) ? window_command(launcher) : NULL;
    if (!command)
        return;
    g_autoptr(json_t) top = fields_new();
    field_put_strings(top, "command", command);
    g_autoptr(GBytes) bytes = fields_write(top);
    g_autofree char *path = metadata_path(install_dir(install), METADATA_LAUNCHER);
    g_autoptr(GBytes) noted = fs_read_all(path, g_bytes_get_size(bytes), NULL);
    if (noted && g_bytes_equal(noted, bytes))
        return;
    if (!fs_save_private(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), FALSE, NULL))
        g_info("the launcher's place was not noted for the game");
}
