/* Finds running programs through /proc. Any process may vanish meanwhile, so no read must work. */
#include "platform/running.h"
#include "platform/backend.h"
#include "platform/common.h"
#include "platform/fs.h"
#include "platform/system.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DELETED_MARK " (deleted)"
#define STOP_POLL_MICROSECONDS 20000

static char *read_entry(const char *pid, const char *entry, gsize *size)
{
    g_autofree char *path = g_build_filename("/proc", pid, entry, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, size, NULL) ? text : NULL;
}

static char *read_link_entry(const char *pid, const char *entry)
{
    g_autofree char *path = g_build_filename("/proc", pid, entry, NULL);
    char *target = g_file_read_link(path, NULL);
    if (target && g_str_has_suffix(target, DELETED_MARK))
        target[strlen(target) - strlen(DELETED_MARK)] = '\0';
    return target;
}

/* A line of /proc/PID/status, from its value on; NULL when the process is gone. */
static char *status_field(const char *pid, const char *heading)
{
    g_autofree char *status = read_entry(pid, "status", NULL);
    const char *line = status ? strstr(status, heading) : NULL;
    const char *value = line ? line + strlen(heading) : NULL;
    return value ? g_strndup(value, strcspn(value, "\n")) : NULL;
}

static char *parent_of(const char *pid)
{
    return status_field(pid, "\nPPid:\t");
}

static gboolean is_ancestor(const char *pid)
{
    g_autofree char *current = g_strdup_printf("%d", getppid());
    while (current && !g_str_equal(current, pid)) {
        g_autofree char *child = current;
        current = parent_of(child);
    }
    return current != NULL;
}

static gboolean is_shell(const char *name)
{
    static const char *const shells[] = {"sh", "ash", "bash", "dash", "zsh", "ksh", NULL};
    return g_strv_contains(shells, name);
}

/* Takes "python3.11" for "python", but not "perldoc" for "perl". */
static gboolean is_interpreter(const char *name)
{
    static const char *const interpreters[] = {
        "python", "perl", "ruby", "node", "lua", "java", "dotnet", "mono", "mono-sgen",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(interpreters); i++)
        if (g_str_has_prefix(name, interpreters[i])) {
            const char *rest = name + strlen(interpreters[i]);
            if (rest[strspn(rest, "0123456789.")] == '\0')
                return TRUE;
        }
    return is_shell(name);
}

/* A path from another's command line. /proc/self/fd/3 or /dev/stdin would name our own files. */
static char *resolve_theirs(const char *path)
{
    gboolean is_per_process = path_is_within(path, "/proc") || path_is_within(path, "/dev/fd") ||
                              g_str_has_prefix(path, "/dev/std");
    return is_per_process ? NULL : fs_resolve(path);
}

/* An interpreter's first argument that is not an option, when it names a file. */
static char *script_of(const char *pid)
{
    gsize size = 0;
    g_autofree char *words = read_entry(pid, "cmdline", &size);
    g_autofree char *folder = read_link_entry(pid, "cwd");
    if (!words || !folder)
        return NULL;
    const char *word = words + strlen(words) + 1;
    while (word < words + size && word[0] == '-')
        word += strlen(word) + 1;
    if (word >= words + size)
        return NULL;
    g_autofree char *path = g_canonicalize_filename(word, folder);
    /* `./start.sh` that went on to change its folder is still open as the shell's last file. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        char *bash_script = read_link_entry(pid, "fd/255");
        return bash_script ? bash_script : read_link_entry(pid, "fd/10");
    }
    return resolve_theirs(path);
}

/* Wine maps the Windows program into a loader of its own. */
static char *windows_program_of(const char *pid)
{
    g_autofree char *maps = read_entry(pid, "maps", NULL);
    g_auto(GStrv) lines = g_strsplit(maps ? maps : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *path = strchr(*line, '/');
        const char *suffix = path ? strrchr(path, '.') : NULL;
        if (suffix && g_ascii_strcasecmp(suffix, ".exe") == 0)
            return g_strdup(path);
    }
    return NULL;
}

/* Of another user's process, only the command line can be read. */
static char *claimed_program_of(const char *pid)
{
    g_autofree char *words = read_entry(pid, "cmdline", NULL);
    return words && g_path_is_absolute(words) ? resolve_theirs(words) : NULL;
}

static char *program_within(const char *pid, const char *top)
{
    g_autofree char *program = read_link_entry(pid, "exe");
    if (!program)
        program = claimed_program_of(pid);
    if (!program || path_is_within(program, top))
        return g_steal_pointer(&program);

    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *guest = NULL;
    if (g_str_has_prefix(name, "wine"))
        guest = windows_program_of(pid);
    else if (is_interpreter(name))
        guest = script_of(pid);
    return guest && path_is_within(guest, top) ? g_steal_pointer(&guest) : NULL;
}

void backend_list_running(const char *path, GArray *programs)
{
    g_autofree char *top = fs_resolve(path);
    g_autofree char *own = system_executable();
    g_auto(GStrv) pids = fs_list("/proc", NULL);
    for (char **pid = pids; pid && *pid; pid++) {
        g_autofree char *program = g_ascii_isdigit(**pid) ? program_within(*pid, top) : NULL;
        if (!program || path_is_outrider(program, own))
            continue;
        if (g_str_equal(program, top) || !is_ancestor(*pid)) {
            RunningProgram found = {(guint)strtoul(*pid, NULL, 10), g_steal_pointer(&program)};
            g_array_append_val(programs, found);
        }
    }
}

/* Not the children of a game itself: one may be the browser in which it opened a page. */
static void add_children_of_shells(GPtrArray *targets)
{
    g_autofree char *own = g_strdup_printf("%d", getpid());
    g_auto(GStrv) pids = fs_list("/proc", NULL);
    for (guint i = 0; i < targets->len; i++) {
        g_autofree char *program = read_link_entry(targets->pdata[i], "exe");
        g_autofree char *name = program ? g_path_get_basename(program) : NULL;
        for (char **pid = pids; name && is_shell(name) && pid && *pid; pid++) {
            g_autofree char *parent = g_ascii_isdigit(**pid) ? parent_of(*pid) : NULL;
            if (g_strcmp0(parent, targets->pdata[i]) == 0 && !g_str_equal(*pid, own) &&
                !g_ptr_array_find_with_equal_func(targets, *pid, g_str_equal, NULL))
                g_ptr_array_add(targets, g_strdup(*pid));
        }
    }
}

/* A process whose first thread has ended shows as a zombie while the others still run. */
static gboolean is_alive(const char *pid)
{
    g_autofree char *state = status_field(pid, "\nState:\t");
    g_autofree char *threads = status_field(pid, "\nThreads:\t");
    return state && (*state != 'Z' || g_strcmp0(threads, "1") != 0);
}

/* Leaves in `targets` those that have not ended in time. */
static void signal_and_wait(GPtrArray *targets, int number, gint64 milliseconds)
{
    for (guint i = 0; i < targets->len; i++)
        kill((pid_t)strtol(targets->pdata[i], NULL, 10), number);
    gint64 deadline = g_get_monotonic_time() + milliseconds * 1000;
    while (targets->len > 0 && g_get_monotonic_time() < deadline) {
        g_usleep(STOP_POLL_MICROSECONDS);
        for (guint i = targets->len; i-- > 0;)
            if (!is_alive(targets->pdata[i]))
                g_ptr_array_remove_index(targets, i);
    }
}

void process_stop(const GArray *ids, gint64 grace_ms)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < ids->len; i++) {
        /* To kill(), 0 and negative numbers are whole groups. */
        g_return_if_fail((pid_t)g_array_index(ids, guint, i) > 0);
        g_ptr_array_add(targets, g_strdup_printf("%u", g_array_index(ids, guint, i)));
    }
    add_children_of_shells(targets);
    signal_and_wait(targets, SIGTERM, grace_ms);
    signal_and_wait(targets, SIGKILL, PROCESS_STOP_WAIT_MS);
}
