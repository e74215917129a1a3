/* The user's settings for one game, in settings.ini. Keys that a later release wrote are kept. */
#include "base/units.h"
#include "engine/launcher_private.h"
#include "format/notepad.h"
#include "platform/fs.h"

#define GROUP "settings"
#define KEY_FOLDER "folder"
#define SETTINGS_MAX_SIZE 1000000

static gboolean check_size(const char *value, GError **error)
{
    guint64 bytes = 0;
    if (!units_parse_size(value, &bytes))
        return fail(error, FAIL_USAGE,
                    _("“%s” is not a size. Write a number of bytes, such as 500k, 1.5M or 2G."),
                    value);
    return TRUE;
}

static gboolean check_command(const char *value, GError **error)
{
    if (!g_shell_parse_argv(value, NULL, NULL, NULL))
        return fail(error, FAIL_USAGE,
                    _("That cannot be split into arguments. Check that every quotation mark is "
                      "closed."));
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*check)(const char *value, GError **error);
    const char *words[4]; /* the values, where there is no check */
} settings[SETTING_COUNT] = {
    [SETTING_LANGUAGE] = {"language", .words = {"en", "ru"}},
    [SETTING_SPEED_LIMIT] = {"limit-rate", check_size},
    [SETTING_PROXY] = {"proxy", http_check_proxy},
    [SETTING_ARGUMENTS] = {"arguments", check_command},
    [SETTING_WRAPPER] = {"wrapper", check_command},
    [SETTING_WHILE_PLAYING] = {"while-playing", .words = {"stay", "minimize", "close"}},
    [SETTING_METERED] = {"metered", .words = {"true", "false"}},
    [SETTING_STRICT] = {"strict", .words = {"true", "false"}},
    [SETTING_STORE_BUDGET] = {"store-budget", check_size},
};

const char *setting_name(Setting setting)
{
    return settings[setting].name;
}

static gboolean check_value(Setting setting, const char *value, GError **error)
{
    if (!value)
        return TRUE;
    if (!g_utf8_validate(value, -1, NULL))
        return fail(error, FAIL_USAGE, _("The value of “%s” is not UTF-8 text. Type it again."),
                    settings[setting].name);
    if (settings[setting].check)
        return settings[setting].check(value, error);
    if (g_strv_contains(settings[setting].words, value))
        return TRUE;
    g_autofree char *words = g_strjoinv(", ", (char **)settings[setting].words);
    return fail(error, FAIL_USAGE, _("“%s” is no value for “%s”. Choose one of: %s."), value,
                settings[setting].name, words);
}

/* A file that is absent or broken reads as empty: no setting may keep the game from starting. */
static GKeyFile *read_file(const char *path)
{
    GKeyFile *file = g_key_file_new();
    g_autoptr(GBytes) bytes = fs_read_all(path, SETTINGS_MAX_SIZE, NULL);
    g_autofree char *text = bytes ? notepad_decode(bytes, path, NULL) : NULL;
    if (text)
        g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_COMMENTS, NULL);
    return file;
}

static gboolean save_key(Launcher *launcher, const char *key, const char *value, GError **error)
{
    g_autofree char *path = launcher_user_path(launcher, USER_FOLDER_CONFIG, "settings.ini");
    g_autoptr(GKeyFile) file = read_file(path);
    if (value)
        g_key_file_set_string(file, GROUP, key, value);
    else
        g_key_file_remove_key(file, GROUP, key, NULL);
    gsize size = 0;
    g_autofree char *text = g_key_file_to_data(file, &size, NULL);
    return launcher_save_user_file(path, text, size, TRUE, error);
}

/* The file is UTF-8, so a path that is not goes in as a file: address. */
static gboolean save_folder(Launcher *launcher, const char *dir, GError **error)
{
    g_autofree char *address =
        g_utf8_validate(dir, -1, NULL) ? NULL : g_filename_to_uri(dir, NULL, NULL);
    return save_key(launcher, KEY_FOLDER, address ? address : dir, error);
}

static char *read_folder(GKeyFile *file)
{
    g_autofree char *value = g_key_file_get_string(file, GROUP, KEY_FOLDER, NULL);
    if (!value || g_path_is_absolute(value))
        return g_steal_pointer(&value);
    return g_filename_from_uri(value, NULL, NULL);
}

char *launcher_load_settings(Launcher *launcher)
{
    g_autofree char *path = launcher_user_path(launcher, USER_FOLDER_CONFIG, "settings.ini");
    g_autoptr(GKeyFile) file = read_file(path);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        g_autofree char *value = g_key_file_get_string(file, GROUP, setting_name(setting), NULL);
        if (value && !launcher_override_setting(launcher, setting, g_strstrip(value), NULL))
            g_info("the setting %s has a wrong value, and is ignored", setting_name(setting));
    }
    return read_folder(file);
}

char *launcher_setting(Launcher *launcher, Setting setting)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    return g_strdup(launcher->settings[setting]);
}

gboolean launcher_setting_is_on(Launcher *launcher, Setting setting)
{
    g_autofree char *value = launcher_setting(launcher, setting);
    return g_strcmp0(value, "true") == 0;
}

guint64 launcher_setting_size(Launcher *launcher, Setting setting, guint64 unset)
{
    g_autofree char *value = launcher_setting(launcher, setting);
    guint64 bytes = 0;
    return value && units_parse_size(value, &bytes) ? bytes : unset;
}

static const char *null_if_blank(const char *value)
{
    return value && value[strspn(value, " \t")] ? value : NULL;
}

gboolean launcher_override_setting(Launcher *launcher, Setting setting, const char *value,
                                   GError **error)
{
    value = null_if_blank(value);
    if (!check_value(setting, value, error))
        return FALSE;
    g_mutex_lock(&launcher->mutex);
    g_free(launcher->settings[setting]);
    launcher->settings[setting] = g_strdup(value);
    g_mutex_unlock(&launcher->mutex);

    if (setting == SETTING_SPEED_LIMIT)
        http_set_speed_limit(launcher->http, launcher_setting_size(launcher, setting, 0));
    return setting != SETTING_PROXY || http_set_proxy(launcher->http, value, error);
}

gboolean launcher_save_setting(Launcher *launcher, Setting setting, const char *value,
                               GError **error)
{
    return launcher_override_setting(launcher, setting, value, error) &&
           save_key(launcher, setting_name(setting), null_if_blank(value), error);
}

/* A second install, named by --dir, must not take the place of the user's usual one. */
static gboolean uses_usual_dir(Launcher *launcher)
{
    if (!launcher->given_dir)
        return TRUE;
    g_autofree char *path = launcher_user_path(launcher, USER_FOLDER_CONFIG, "settings.ini");
    g_autoptr(GKeyFile) file = read_file(path);
    g_autofree char *usual = read_folder(file);
    if (!usual)
        usual = launcher_user_path(launcher, USER_FOLDER_DATA, "game");
    g_autofree char *dir = launcher_dir(launcher);
    return g_str_equal(dir, usual) || fs_type(usual) == FS_ABSENT;
}

gboolean launcher_remember_dir(Launcher *launcher, const char *dir, GError **error)
{
    if (uses_usual_dir(launcher) && !save_folder(launcher, dir, error))
        return FALSE;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    g_free(launcher->dir);
    launcher->dir = g_strdup(dir);
    return TRUE;
}
