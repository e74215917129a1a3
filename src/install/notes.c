#include "install/private.h"

static gboolean load_note(Install *install, const char *name, GError **error)
{
    g_autofree char *path = own_path(install->dir, OWN_NOTES "/%s", name);
    g_autoptr(GError) cause = NULL;
    if (fs_is_temporary(name))
        return !install->lock || fs_remove(path, error);
    GBytes *value = own_load(path, &cause);
    if (value)
        g_hash_table_insert(install->notes, g_strdup(name), value);
    /* Another user may look at the game, though not at its owner's notes. */
    return value || own_is_lost(cause) || !install->lock || fail_with(error, &cause);
}

gboolean notes_load(Install *install, GError **error)
{
    g_autofree char *folder = own_path(install->dir, OWN_NOTES);
    g_auto(GStrv) names = own_list(folder, error);
    if (!names)
        return FALSE;
    for (char **name = names; *name; name++)
        if (!load_note(install, *name, error))
            return FALSE;
    return TRUE;
}

GBytes *install_note(const Install *install, const char *name)
{
    GBytes *value = g_hash_table_lookup(install->notes, name);
    return value ? g_bytes_ref(value) : NULL;
}

static gboolean write_note(const char *dir, const char *name, GBytes *value, GError **error)
{
    g_autofree char *own = own_folder(dir);
    g_autofree char *folder = own_path(dir, OWN_NOTES);
    g_autofree char *path = tree_path(folder, name);
    if (!value)
        return fs_remove(path, error) && fs_flush_folder(folder, error);
    if (fs_type(folder) != FS_FOLDER &&
        !(fs_make_folders(folder, error) && fs_flush_folder(own, error)))
        return FALSE;

    g_autoptr(GByteArray) document = own_document_new();
    g_byte_array_append(document, g_bytes_get_data(value, NULL), (guint)g_bytes_get_size(value));
    return own_save(path, document, FS_SAVE_DURABLE | FS_SAVE_PRIVATE, error);
}

gboolean install_save_note(Install *install, const char *name, GBytes *value, GError **error)
{
    GBytes *known = g_hash_table_lookup(install->notes, name);
    if (known == value || (known && value && g_bytes_equal(known, value)))
        return TRUE;
    if (!install_may_write(install, error) || !write_note(install->dir, name, value, error))
        return FALSE;
    if (value)
        g_hash_table_insert(install->notes, g_strdup(name), g_bytes_ref(value));
    else
        g_hash_table_remove(install->notes, name);
    return TRUE;
}
