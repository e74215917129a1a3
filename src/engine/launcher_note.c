#include "engine/launcher_note.h"

#include "engine/own_program.h"
#include "format/fields.h"
#include "install/metadata_folder.h"
#include "platform/fs.h"

void launcher_note_save(Launcher *launcher, Install *install)
{
    g_auto(GStrv) command = own_program_command(launcher);
    if (!install_is_locked(install) || fs_type(command[0]) == FS_ABSENT)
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
