#include "engine/menu_entry.h"

#include "engine/launcher_private.h"
#include "engine/own_program.h"
#include "platform/desktop_entry.h"
#include "platform/fs.h"

#define GROUP G_KEY_FILE_DESKTOP_GROUP
#define PLAY_GROUP "Desktop Action play"
#define ICON_NAME "icon.png"
#define OFFERED_NAME "menu-entry-offered"
#define ICON_MAX_SIZE 20000000

/* NULL unless this is a Linux bundle, whose path an entry can hold. */
static char *find_stub(Launcher *launcher)
{
    g_autofree char *stub = *system_program_suffix() ? NULL : own_program_stub(launcher);
    return stub && own_program_is_plain_path(stub) ? g_steal_pointer(&stub) : NULL;
}

char *menu_entry_name(Launcher *launcher)
{
    g_autofree char *stub = find_stub(launcher);
    return g_strconcat("outrider", stub ? "-" : NULL, launcher_profile(launcher)->id, NULL);
}

static char *entry_path(Launcher *launcher)
{
    g_autofree char *name = menu_entry_name(launcher);
    return desktop_entry_path(USER_FOLDER_DATA, "applications", name);
}

/* A copy, as the profile's lies in a version that self-update will remove. */
static gboolean save_icon(Launcher *launcher, const char *path, GBytes *fallback, GError **error)
{
    const char *source = launcher_profile(launcher)->icon;
    g_autoptr(GBytes) own = source ? fs_read_all(source, ICON_MAX_SIZE, NULL) : NULL;
    GBytes *icon = own ? own : fallback;
    return fs_save_private(path, g_bytes_get_data(icon, NULL), g_bytes_get_size(icon), FALSE,
                           error);
}

gboolean menu_entry_add(Launcher *launcher, GBytes *icon, GError **error)
{
    const Texts *names = launcher_profile(launcher)->name;
    g_autofree char *stub = find_stub(launcher);
    if (!stub)
        return TRUE;
    g_autofree char *name = menu_entry_name(launcher);
    g_autofree char *path = entry_path(launcher);
    g_autofree char *icon_path = launcher_user_path(launcher, USER_FOLDER_DATA, ICON_NAME);
    g_autofree char *play = desktop_entry_command((const char *[]){stub, "--play", NULL});

    g_autoptr(GKeyFile) entry =
        desktop_entry_new(texts_get(names, "en"), (const char *[]){stub, NULL});
    g_key_file_set_locale_string(entry, GROUP, "Name", "ru", texts_get(names, "ru"));
    g_key_file_set_string(entry, GROUP, "TryExec", stub);
    g_key_file_set_string(entry, GROUP, "Icon", icon_path);
    g_key_file_set_string(entry, GROUP, "Categories", "Game;");
    g_key_file_set_string(entry, GROUP, "StartupWMClass", name);
    g_key_file_set_string(entry, GROUP, "Actions", "play;");
    /* The desktop picks the language, whichever the launcher is in. */
    g_key_file_set_string(entry, PLAY_GROUP, "Name", "Play");
    g_key_file_set_locale_string(entry, PLAY_GROUP, "Name", "ru", "Играть");
    g_key_file_set_string(entry, PLAY_GROUP, "Exec", play);
    menu_entry_mark_offered(launcher);
    return save_icon(launcher, icon_path, icon, error) && desktop_entry_save(entry, path, error);
}

gboolean menu_entry_remove(Launcher *launcher, GError **error)
{
    g_autofree char *path = entry_path(launcher);
    g_autofree char *icon_path = launcher_user_path(launcher, USER_FOLDER_DATA, ICON_NAME);
    return fs_remove(path, error) && fs_remove(icon_path, error);
}

void menu_entry_mark_offered(Launcher *launcher)
{
    g_autofree char *mark = launcher_user_path(launcher, USER_FOLDER_STATE, OFFERED_NAME);
    if (!fs_save_private(mark, "", 0, FALSE, NULL))
        g_info("desktop: the menu entry will be offered again");
}

MenuEntryState menu_entry_look(Launcher *launcher, GBytes *icon)
{
    g_autofree char *stub = find_stub(launcher);
    if (!stub)
        return MENU_ENTRY_IMPOSSIBLE;
    g_autofree char *path = entry_path(launcher);
    g_autofree char *mark = launcher_user_path(launcher, USER_FOLDER_STATE, OFFERED_NAME);
    g_autoptr(GKeyFile) entry = g_key_file_new();
    if (!g_key_file_load_from_file(entry, path, G_KEY_FILE_NONE, NULL))
        return fs_type(mark) == FS_ABSENT ? MENU_ENTRY_NEW : MENU_ENTRY_ABSENT;
    /* One that works stays as it is, as the player may have edited it. */
    g_autofree char *program = g_key_file_get_string(entry, GROUP, "TryExec", NULL);
    if (program && fs_type(program) == FS_ABSENT && !menu_entry_add(launcher, icon, NULL))
        g_info("desktop: the menu entry was not mended");
    return MENU_ENTRY_PRESENT;
}
