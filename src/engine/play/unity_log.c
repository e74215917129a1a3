#include "engine/play/unity_log.h"

#include "format/names.h"
#include "platform/fs.h"
#include "platform/system.h"

#include <string.h>

#define APP_INFO "_Data/app.info" /* two lines: the company and the product */
#define APP_INFO_MAX_SIZE 4096

/* The one beside the program; a start script has none, so then the first of the build. */
static char *find_app_info(const char *dir, const Manifest *manifest, const char *program)
{
    char *found = NULL;
    for (guint i = 0; i < manifest->count; i++) {
        if (!g_str_has_suffix(manifest->entries[i].path, APP_INFO))
            continue;
        g_autofree char *path = g_build_filename(dir, manifest->entries[i].path, NULL);
        gsize stem = strlen(path) - strlen(APP_INFO);
        if (!found || (strncmp(path, program, stem) == 0 && program[stem] == '.')) {
            g_free(found);
            found = g_steal_pointer(&path);
        }
    }
    return found;
}

static char *usual_log(const char *app_info, GStrv environment)
{
    g_autoptr(GBytes) info = fs_read_all(app_info, APP_INFO_MAX_SIZE, NULL);
    g_auto(GStrv) names = g_strsplit(info ? g_bytes_get_data(info, NULL) : "", "\n", 3);
    if (g_strv_length(names) < 2)
        return NULL;
    for (int i = 0; i < 2; i++)
        if (g_str_equal(g_strdelimit(g_strstrip(names[i]), "/\\:*?\"<>|", '_'), ".."))
            return NULL;

    if (g_str_equal(system_platform(), PLATFORM_WINDOWS)) {
        const char *user = g_environ_getenv(environment, "USERPROFILE");
        return g_build_filename(user ? user : g_get_home_dir(), "AppData", "LocalLow", names[0],
                                names[1], "Player.log", NULL);
    }
    const char *config = g_environ_getenv(environment, "XDG_CONFIG_HOME");
    return g_build_filename(config && *config ? config : g_get_user_config_dir(), "unity3d",
                            names[0], names[1], "Player.log", NULL);
}

char *unity_log_path(const char *dir, const Manifest *manifest, const ProcessOptions *command)
{
    g_autofree char *app_info = find_app_info(dir, manifest, command->arguments[0]);
    if (!app_info)
        return NULL;
    for (const char *const *word = command->arguments; *word; word++)
        if (g_ascii_strcasecmp(*word, "-logFile") == 0)
            return word[1] && *word[1] != '-' ? g_canonicalize_filename(word[1], command->folder)
                                              : NULL;
    return usual_log(app_info, (GStrv)command->environment);
}
