#include "platform/desktop_entry.h"

#include "platform/fs.h"

#include <string.h>

char *desktop_entry_command(const char *const *arguments)
{
    GString *line = g_string_new(NULL);
    for (const char *const *word = arguments; *word; word++) {
        g_string_append(line, line->len ? " \"" : "\"");
        for (const char *at = *word; *at; at++) {
            if (strchr("\"`$\\%", *at))
                g_string_append_c(line, *at == '%' ? '%' : '\\');
            g_string_append_c(line, *at);
        }
        g_string_append_c(line, '"');
    }
    return g_string_free(line, FALSE);
}

GKeyFile *desktop_entry_new(const char *name, const char *const *arguments)
{
    GKeyFile *entry = g_key_file_new();
    g_autofree char *command = desktop_entry_command(arguments);
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, "Type", "Application");
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, "Name", name);
    g_key_file_set_string(entry, G_KEY_FILE_DESKTOP_GROUP, "Exec", command);
    return entry;
}

char *desktop_entry_path(UserFolder kind, const char *folder, const char *name)
{
    g_autofree char *own = system_user_folder(kind);
    g_autofree char *shared = g_path_get_dirname(own);
    return g_strconcat(shared, "/", folder, "/", name, ".desktop", NULL);
}

gboolean desktop_entry_save(GKeyFile *entry, const char *path, GError **error)
{
    gsize size = 0;
    g_autofree char *text = g_key_file_to_data(entry, &size, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    return fs_make_folders(folder, error) && fs_save(path, text, size, FS_SAVE_DURABLE, error);
}
