#include "base/units.h"
#include "engine/background/turn.h"
#include "engine/folder_witness.h"
#include "engine/launcher_private.h"
#include "engine/settings_file.h"
#include "format/profile_read.h"
#include "platform/fs.h"
#include "platform/language.h"
#include "trust/trust.h"

#include <glib/gstdio.h>
#include <string.h>

struct Launcher {
    Profile *profile;
    char *profile_path;
    Clock clock;
    Http *http;
    Accounts *accounts;
    char *given_dir; /* as on the command line at the start, or NULL */
    char *witnesses; /* the records of folder_witness.h */
    GPtrArray *warnings;
    gboolean in_background;
    gint games; /* atomic: how many that it has started are running */

    GMutex mutex; /* guards all that follows */
    char *dir;
    gboolean dir_remembered; /* the settings name it */
    char *settings[SETTING_COUNT];
    GHashTable *unsaved; /* of GBytes: metadata that no locked folder could keep */
    gint64 server_time;  /* the last Date from a mirror, or 0 */
};

/* GLib gives the root in place of a working folder that has been removed. */
static gboolean has_working_folder(void)
{
    g_autofree char *named = g_get_current_dir();
    GStatBuf by_name;
    GStatBuf real;
    return g_stat(".", &real) != 0 || g_stat(named, &by_name) != 0 || real.st_ino == by_name.st_ino;
}

char *launcher_absolute_path(const char *path, GError **error)
{
    if (!g_path_is_absolute(path) && !has_working_folder())
        return fail_null(error, FAIL_USAGE,
                         _("The current folder no longer exists, so “%s” names nothing. Change to "
                           "another folder, or give the whole path."),
                         path);
    /* After a link, ".." is the parent of its target, which the path's text cannot tell. */
    return strstr(path, "..") ? fs_resolve(path) : g_canonicalize_filename(path, NULL);
}

static char *find_profile(GError **error)
{
    const char *named = g_getenv("OUTRIDER_PROFILE");
    if (named && *named)
        return g_strdup(named);

    g_autofree char *program = system_executable();
    g_autofree char *beside = g_path_get_dirname(program);
    g_autofree char *prefix = g_path_get_dirname(beside);
    g_autofree char *shared = g_build_filename(prefix, "share", "outrider", NULL);
    g_autofree char *own = system_user_folder(USER_FOLDER_DATA);
    const char *const folders[] = {beside, shared, own};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(folders[i], PROFILE_FILE_NAME, NULL);
        if (fs_type(path) != FS_ABSENT)
            return g_steal_pointer(&path);
    }
    return fail_null(error, FAIL_USAGE,
                     _("There is no profile to say which game this launcher is for. Put the "
                       "game's %s into “%s”, or name it with --profile."),
                     PROFILE_FILE_NAME, beside);
}

static Profile *load_profile(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = fs_read_all(path, PROFILE_MAX_SIZE, &cause);
    if (fail_is(cause, FAIL_MISSING))
        return fail_null(error, FAIL_USAGE,
                         _("There is no profile at “%s”. Check the path, or get the launcher "
                           "again from the game's developers."),
                         path);
    if (!bytes)
        return fail_null(error, FAIL_USAGE, _("The profile cannot be read. %s"), cause->message);

    g_autofree char *absolute = launcher_absolute_path(path, error);
    g_autoptr(Profile) profile = absolute ? profile_parse(bytes, absolute, error) : NULL;
    if (!profile)
        return NULL;
    g_autoptr(Root) root = trust_first_root(profile->root, profile->id, &cause);
    if (!root)
        return fail_null(error, fail_is(cause, FAIL_DAMAGED) ? FAIL_USAGE : cause->code,
                         _("The root in the profile “%s” cannot be used. %s"), path,
                         cause->message);
    return g_steal_pointer(&profile);
}

static char *settings_path(const Launcher *launcher)
{
    return launcher_user_path(launcher, USER_FOLDER_CONFIG, "settings.ini");
}

static gboolean load_settings(Launcher *launcher, char **remembered_dir, GError **error)
{
    g_autofree char *path = settings_path(launcher);
    g_autoptr(Settings) saved = settings_load(path, error);
    if (!saved)
        return FALSE;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (!launcher_override_setting(launcher, setting, saved->values[setting], error))
            return FALSE;
    launcher->warnings = g_ptr_array_ref(saved->warnings);
    *remembered_dir = g_steal_pointer(&saved->folder);
    return TRUE;
}

Launcher *launcher_new(const char *profile_path, const char *dir, Clock clock, GError **error)
{
    g_autofree char *given_dir = dir ? launcher_absolute_path(dir, error) : NULL;
    if (dir && !given_dir)
        return NULL;
    g_autofree char *path = profile_path ? g_strdup(profile_path) : find_profile(error);
    Profile *profile = path ? load_profile(path, error) : NULL;
    if (!profile)
        return NULL;

    system_share_heaps();
    Launcher *launcher = g_atomic_rc_box_new0(Launcher);
    g_mutex_init(&launcher->mutex);
    launcher->profile = profile;
    launcher->profile_path = fs_resolve(path);
    launcher->clock = clock;
    launcher->http = http_new();
    launcher->unsaved =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autofree char *sessions = launcher_user_path(launcher, USER_FOLDER_DATA, "accounts");
    launcher->accounts = accounts_new(profile, sessions, launcher->http);
    launcher->witnesses = launcher_user_path(launcher, USER_FOLDER_DATA, "folders");

    g_autofree char *remembered = NULL;
    if (!load_settings(launcher, &remembered, error)) {
        launcher_unref(launcher);
        return NULL;
    }
    launcher->given_dir = g_steal_pointer(&given_dir);
    launcher->dir = g_strdup(dir ? launcher->given_dir : remembered);
    launcher->dir_remembered = remembered && g_str_equal(remembered, launcher->dir);
    if (!launcher->dir)
        launcher->dir = launcher_user_path(launcher, USER_FOLDER_DATA, "game");
    return launcher;
}

Launcher *launcher_ref(Launcher *launcher)
{
    return g_atomic_rc_box_acquire(launcher);
}

static void launcher_clear(gpointer data)
{
    Launcher *launcher = data;
    accounts_free(launcher->accounts);
    http_unref(launcher->http);
    profile_free(launcher->profile);
    g_hash_table_unref(launcher->unsaved);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        g_free(launcher->settings[setting]);
    g_clear_pointer(&launcher->warnings, g_ptr_array_unref);
    g_free(launcher->profile_path);
    g_free(launcher->witnesses);
    g_free(launcher->given_dir);
    g_free(launcher->dir);
    g_mutex_clear(&launcher->mutex);
}

void launcher_unref(Launcher *launcher)
{
    g_atomic_rc_box_release_full(launcher, launcher_clear);
}

const Profile *launcher_profile(const Launcher *launcher)
{
    return launcher->profile;
}

const char *launcher_profile_path(const Launcher *launcher)
{
    return launcher->profile_path;
}

void launcher_go_to_background(Launcher *launcher)
{
    launcher->in_background = TRUE;
}

gboolean launcher_is_in_background(const Launcher *launcher)
{
    return launcher->in_background;
}

gboolean launcher_end_background_run(Launcher *launcher, Progress *progress)
{
    g_autofree char *state = launcher_user_path(launcher, USER_FOLDER_STATE, NULL);
    return !launcher->in_background && turn_ask_for(state, progress);
}

const GPtrArray *launcher_warnings(const Launcher *launcher)
{
    return launcher->warnings;
}

char *launcher_dir(Launcher *launcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    return g_strdup(launcher->dir);
}

gint64 launcher_server_time(Launcher *launcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    return launcher->server_time;
}

char *launcher_user_path(const Launcher *launcher, UserFolder kind, const char *name)
{
    g_autofree char *folder = system_user_folder(kind);
    return g_build_filename(folder, launcher->profile->id, name, NULL);
}

/* The game's folder if the settings name it; else NULL. */
static char *remembered_dir(Launcher *launcher)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    return launcher->dir_remembered ? g_strdup(launcher->dir) : NULL;
}

/* Whoever names a folder with --dir means that very place, whatever was there before. */
static gboolean check_dir_is_there(Launcher *launcher, GError **error)
{
    g_autofree char *dir = launcher->given_dir ? NULL : remembered_dir(launcher);
    return !dir || folder_witness_check(launcher->witnesses, dir, error);
}

gboolean launcher_dir_is_gone(Launcher *launcher)
{
    return !check_dir_is_there(launcher, NULL);
}

void launcher_expect_empty_dir(Launcher *launcher)
{
    g_autofree char *dir = remembered_dir(launcher);
    if (dir)
        folder_witness_note_empty(launcher->witnesses, dir);
}

Install *launcher_open_install(Launcher *launcher, InstallMode mode, Progress *progress,
                               GError **error)
{
    if (!check_dir_is_there(launcher, error))
        return NULL;
    g_autofree char *dir = launcher_dir(launcher);
    g_autofree char *remembered = remembered_dir(launcher);
    if (mode != INSTALL_LOOK)
        launcher_end_background_run(launcher, progress);
    Install *install = install_open(dir, launcher->profile->id, mode, progress, error);
    if (install)
        install_heed_children(install, &launcher->games);
    /* Only under the lock, or an uninstall that is going on would lose its note. */
    if (install && remembered && install_is_locked(install) &&
        (mode == INSTALL_CREATE || install_current(install)))
        folder_witness_note_install(launcher->witnesses, remembered);
    return install;
}

Install *launcher_open_install_if_free(Launcher *launcher, Progress *progress, GError **error)
{
    Install *install = launcher_open_install(launcher, INSTALL_EXISTING, progress, NULL);
    return install ? install : launcher_open_install(launcher, INSTALL_LOOK, progress, error);
}

Install *launcher_open_install_to_read(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Install *install = launcher_open_install(launcher, INSTALL_EXISTING, progress, &cause);
    if (fail_is_disk(cause))
        return launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        fail_with(error, &cause);
    return install;
}

/* The key includes the value on disk, so a value in memory is ignored once that changes. */
static char *memory_key(const Install *install, const char *name)
{
    g_autoptr(GBytes) on_disk = install_metadata(install, name);
    if (!on_disk)
        return g_strdup(name);
    Digest hash = digest_of_bytes(on_disk);
    return g_strconcat(name, " ", digest_hex(&hash).text, NULL);
}

GBytes *launcher_metadata(Launcher *launcher, const Install *install, const char *name)
{
    g_autofree char *key = memory_key(install, name);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    GBytes *later = g_hash_table_lookup(launcher->unsaved, key);
    return later ? g_bytes_ref(later) : install_metadata(install, name);
}

gboolean launcher_save_metadata(Launcher *launcher, Install *install, const char *name,
                                GBytes *value, GError **error)
{
    g_autofree char *key = memory_key(install, name);
    if (install_is_locked(install) && !install_save_metadata(install, name, value, error))
        return FALSE;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    if (install_is_locked(install))
        g_hash_table_remove(launcher->unsaved, key);
    else
        g_hash_table_insert(launcher->unsaved, g_steal_pointer(&key), g_bytes_ref(value));
    return TRUE;
}

void launcher_apply_language(Launcher *launcher)
{
    g_autofree char *language = launcher_setting(launcher, SETTING_LANGUAGE);
    if (!language_choose(language))
        language_choose(NULL);
}

const char *launcher_language(Launcher *launcher)
{
    return language_current();
}

void launcher_set_server_time(Launcher *launcher, gint64 now)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    launcher->server_time = now;
}

gint64 launcher_now(const Launcher *launcher)
{
    return launcher->clock();
}

void launcher_count_games(Launcher *launcher, int change)
{
    g_atomic_int_add(&launcher->games, change);
}

Http *launcher_http(const Launcher *launcher)
{
    return launcher->http;
}

Accounts *launcher_sessions(const Launcher *launcher)
{
    return launcher->accounts;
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

gboolean launcher_override_setting(Launcher *launcher, Setting setting, const char *text,
                                   GError **error)
{
    g_autofree char *value = NULL;
    if (!setting_parse(setting, text, &value, error))
        return FALSE;
    g_mutex_lock(&launcher->mutex);
    g_free(launcher->settings[setting]);
    launcher->settings[setting] = g_strdup(value);
    g_mutex_unlock(&launcher->mutex);

    if (setting == SETTING_SPEED_LIMIT)
        http_set_speed_limit(launcher->http, launcher_setting_size(launcher, setting, 0));
    return setting != SETTING_PROXY || http_set_proxy(launcher->http, value, error);
}

gboolean launcher_save_setting(Launcher *launcher, Setting setting, const char *text,
                               GError **error)
{
    g_autofree char *path = settings_path(launcher);
    g_autofree char *value = NULL;
    return setting_parse(setting, text, &value, error) &&
           launcher_override_setting(launcher, setting, value, error) &&
           settings_save_value(path, setting, value, error);
}

char *launcher_usual_dir(Launcher *launcher)
{
    g_autofree char *path = settings_path(launcher);
    g_autoptr(Settings) saved = settings_load(path, NULL);
    if (saved && !saved->folder)
        return launcher_user_path(launcher, USER_FOLDER_DATA, "game");
    return saved ? g_steal_pointer(&saved->folder) : NULL;
}

/* A second install, named by --dir, must not take the place of the user's usual one. */
gboolean launcher_uses_usual_dir(Launcher *launcher)
{
    if (!launcher->given_dir)
        return TRUE;
    g_autofree char *usual = launcher_usual_dir(launcher);
    if (!usual)
        return FALSE;
    g_autofree char *by_default = launcher_user_path(launcher, USER_FOLDER_DATA, "game");
    gboolean unplugged =
        !g_str_equal(usual, by_default) && !folder_witness_check(launcher->witnesses, usual, NULL);
    g_autofree char *dir = launcher_dir(launcher);
    return g_str_equal(dir, usual) || (fs_type(usual) == FS_ABSENT && !unplugged);
}

gboolean launcher_remember_dir(Launcher *launcher, const char *dir, GError **error)
{
    g_autofree char *path = settings_path(launcher);
    g_autofree char *game = install_find_game(dir);
    gboolean usual = launcher_uses_usual_dir(launcher);
    if (usual)
        (game ? folder_witness_note_install : folder_witness_note_empty)(launcher->witnesses, dir);
    if (usual && !settings_save_folder(path, dir, error))
        return FALSE;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&launcher->mutex);
    g_free(launcher->dir);
    launcher->dir = g_strdup(dir);
    launcher->dir_remembered = usual;
    return TRUE;
}
