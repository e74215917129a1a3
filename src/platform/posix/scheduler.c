/* systemd and autostart both run one script, which holds the command and removes them all. */
#include "platform/scheduler.h"

#include "platform/common.h"
#include "platform/desktop_entry.h"
#include "platform/environment.h"
#include "platform/fs.h"
#include "platform/language.h"
#include "platform/process.h"

#include <string.h>

#define SYSTEMCTL_PATIENCE_MS 20000

/* KillMode spares a run that the program has handed to a process of its own. */
#define SERVICE                                                                                    \
    "[Unit]\nDescription=Download game updates (%s)\nConditionACPower=true\n\n"                    \
    "[Service]\nType=oneshot\nExecStart=/bin/sh \"%s\"\nKillMode=process\nNice=10\n"               \
    "IOSchedulingPriority=7\n"
/* The delay spreads players over the hour, for the mirrors' sake. */
#define TIMER                                                                                      \
    "[Unit]\nDescription=Download game updates (%s)\n\n"                                           \
    "[Timer]\nOnCalendar=hourly\nRandomizedDelaySec=50min\nPersistent=true\n\n"                    \
    "[Install]\nWantedBy=timers.target\n"
/* Also gives the network time to come up. */
#define LOGIN_DELAY "120"

enum {
    PATH_WANTED,
    PATH_TIMER,
    PATH_SERVICE,
    PATH_AUTOSTART,
    PATH_SCRIPT,
    PATH_COUNT
};

static GStrv paths_of(const char *name)
{
    g_autofree char *own = system_user_folder(USER_FOLDER_CONFIG);
    g_autofree char *config = g_path_get_dirname(own);
    GStrv paths = g_new0(char *, PATH_COUNT + 1);
    paths[PATH_WANTED] =
        g_strdup_printf("%s/systemd/user/timers.target.wants/%s.timer", config, name);
    paths[PATH_TIMER] = g_strdup_printf("%s/systemd/user/%s.timer", config, name);
    paths[PATH_SERVICE] = g_strdup_printf("%s/systemd/user/%s.service", config, name);
    paths[PATH_AUTOSTART] = desktop_entry_path(USER_FOLDER_CONFIG, "autostart", name);
    paths[PATH_SCRIPT] = g_strdup_printf("%s/%s.sh", own, name);
    return paths;
}

static gboolean save_text(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return fs_make_folders(folder, error) &&
           fs_save(path, text, strlen(text), FS_SAVE_DURABLE, error);
}

static void append_words(GString *script, const char *const *words)
{
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(script, " %s", quoted);
    }
    g_string_append_c(script, '\n');
}

static gboolean save_script(GStrv paths, const char *timer, const char *const *arguments,
                            GError **error)
{
    g_autoptr(GString) script = g_string_new("# Written by Outrider for its background updates.\n"
                                             "[ -z \"$1\" ] || sleep \"$1\"\nset --");
    append_words(script, arguments);
    /* systemd may not have the session's variables, and the language chooses components. */
    g_string_append_printf(script, "export LANGUAGE=%s\n", language_of_system());
    for (UserFolder kind = USER_FOLDER_CONFIG; kind <= USER_FOLDER_STATE; kind++) {
        if (!user_folder_chosen(kind))
            continue;
        g_autofree char *value = g_shell_quote(user_folder_chosen(kind));
        g_string_append_printf(script, "export %s=%s\n", user_folder_variable(kind), value);
    }
    g_string_append(script,
                    "[ ! -e \"$1\" ] || exec \"$@\"\n# The launcher has been deleted.\nrm -f");
    append_words(script, (const char *const *)paths);
    g_string_append_printf(script, "systemctl --user stop %s 2>/dev/null || true\n", timer);
    return save_text(paths[PATH_SCRIPT], script->str, error);
}

/* FALSE also where systemd does not run this user's session. `unit` may be NULL. */
static gboolean systemctl(const char *verb, const char *unit)
{
    const char *runtime = g_getenv("XDG_RUNTIME_DIR");
    g_autofree char *mark = runtime ? g_build_filename(runtime, "systemd", NULL) : NULL;
    g_autofree char *program = process_find_program("systemctl");
    if (!program || !mark || fs_type(mark) != FS_FOLDER)
        return FALSE;
    g_auto(GStrv) environment = environment_of_user();
    const ProcessOptions options = {
        .arguments = (const char *[]){program, "--user", verb, unit, NULL},
        .environment = (const char *const *)environment,
        .output = PROCESS_OUTPUT_DISCARD,
    };
    g_autoptr(Process) process = process_start(&options, NULL);
    int exit_code = 1;
    if (process && !process_wait(process, SYSTEMCTL_PATIENCE_MS, &exit_code))
        process_kill(process);
    return exit_code == 0;
}

static gboolean add_timer(GStrv paths, const char *name, const char *timer)
{
    g_autoptr(GString) script = g_string_new(paths[PATH_SCRIPT]);
    g_string_replace(script, "\\", "\\\\", 0);
    g_string_replace(script, "\"", "\\\"", 0);
    g_string_replace(script, "%", "%%", 0);
    g_string_replace(script, "$", "$$", 0);
    g_autofree char *service_text = g_strdup_printf(SERVICE, name, script->str);
    g_autofree char *timer_text = g_strdup_printf(TIMER, name);
    return systemctl("show-environment", NULL) &&
           save_text(paths[PATH_SERVICE], service_text, NULL) &&
           save_text(paths[PATH_TIMER], timer_text, NULL) && systemctl("enable", timer) &&
           systemctl("start", timer);
}

static gboolean remove_paths(GStrv paths, int first, int last, GError **error)
{
    for (int i = first; i <= last; i++)
        if (!fs_remove(paths[i], error))
            return FALSE;
    return TRUE;
}

gboolean scheduler_add(const char *name, const char *const *arguments, GError **error)
{
    g_auto(GStrv) paths = paths_of(name);
    g_autofree char *timer = g_strconcat(name, ".timer", NULL);
    if (!save_script(paths, timer, arguments, error))
        return FALSE;
    if (add_timer(paths, name, timer))
        return fs_remove(paths[PATH_AUTOSTART], error);

    g_autoptr(GKeyFile) entry =
        desktop_entry_new(name, (const char *[]){"/bin/sh", paths[PATH_SCRIPT], LOGIN_DELAY, NULL});
    return remove_paths(paths, PATH_WANTED, PATH_SERVICE, error) &&
           desktop_entry_save(entry, paths[PATH_AUTOSTART], error);
}

gboolean scheduler_has(const char *name)
{
    g_auto(GStrv) paths = paths_of(name);
    return fs_type(paths[PATH_SCRIPT]) != FS_ABSENT &&
           (fs_type(paths[PATH_TIMER]) != FS_ABSENT || fs_type(paths[PATH_AUTOSTART]) != FS_ABSENT);
}

gboolean scheduler_remove(const char *name, GError **error)
{
    g_auto(GStrv) paths = paths_of(name);
    g_autofree char *timer = g_strconcat(name, ".timer", NULL);
    gboolean stopped = fs_type(paths[PATH_TIMER]) != FS_ABSENT && systemctl("stop", timer);
    if (!remove_paths(paths, PATH_WANTED, PATH_SCRIPT, error))
        return FALSE;
    if (stopped && !systemctl("daemon-reload", NULL))
        g_info("systemd forgets the timer at the next login");
    return TRUE;
}
