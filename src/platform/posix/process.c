#include "platform/process.h"

#include "platform/posix/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_WITHOUT_PIDFD_MS 10
#define LONGEST_POLL_MS 60000
#define PKEXEC_DISMISSED 126
#define PKEXEC_NOT_AUTHORIZED 127

struct Process {
    pid_t pid;
    int pidfd; /* readable once it has ended; -1 before Linux 5.3 */
    gboolean ended;
    int exit_code;
};

static void plan_files(posix_spawn_file_actions_t *actions, const ProcessOptions *options)
{
    if (options->output == PROCESS_OUTPUT_TO_STDERR)
        posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
    if (options->output == PROCESS_OUTPUT_DISCARD)
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
    if (options->output_file)
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, options->output_file,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (options->log_file) {
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, options->log_file,
                                         O_WRONLY | O_CREAT | O_APPEND, 0600);
        posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    }
    /* Libraries open sockets without O_CLOEXEC. */
    posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
    if (options->folder)
        posix_spawn_file_actions_addchdir_np(actions, options->folder);
}

/* Signals that we ignore or block would stay so in the child. */
static void plan_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static int spawn(pid_t *pid, const ProcessOptions *options)
{
    /* A relative path is ours, not the child's. */
    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) arguments = g_strdupv((GStrv)options->arguments);
    if (!g_path_is_absolute(arguments[0])) {
        g_free(arguments[0]);
        arguments[0] = g_build_filename(here, options->arguments[0], NULL);
    }

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    plan_files(&actions, options);
    plan_signals(&attributes);
    int number = posix_spawn(pid, arguments[0], &actions, &attributes, arguments,
                             options->environment ? (GStrv)options->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return number;
}

Process *process_start(const ProcessOptions *options, GError **error)
{
    const char *program = options->arguments[0];
    pid_t pid = 0;
    int number = spawn(&pid, options);
    /* What is missing then is its loader or interpreter. */
    if (number == ENOENT && g_file_test(program, G_FILE_TEST_EXISTS))
        number = ENOEXEC;
    if (number != 0) {
        fail_errno(error, ACT_START, program, number);
        return NULL;
    }
    Process *process = g_new(Process, 1);
    *process = (Process){.pid = pid, .pidfd = (int)syscall(SYS_pidfd_open, pid, 0)};
    return process;
}

Process *process_start_elevated(const ProcessOptions *options, GError **error)
{
    if (geteuid() == 0)
        return process_start(options, error);
    g_autofree char *pkexec = process_find_program("pkexec");
    if (!pkexec)
        return fail_null(error, FAIL_DISK,
                         _("It has to run as administrator, and this system lacks pkexec, which "
                           "asks for that. Install pkexec, or run “%s” as root yourself."),
                         options->arguments[0]);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, pkexec, "--keep-cwd", NULL);
    /* Where the desktop has no agent, pkexec would ask on a terminal that nobody looks at. */
    if (options->output == PROCESS_OUTPUT_DISCARD || !isatty(STDIN_FILENO))
        g_strv_builder_add(words, "--disable-internal-agent");
    g_strv_builder_addv(words, (const char **)options->arguments);
    g_auto(GStrv) command = g_strv_builder_end(words);
    ProcessOptions elevated = *options;
    elevated.arguments = (const char *const *)command;
    return process_start(&elevated, error);
}

gboolean process_check_elevated_exit(int exit_code, GError **error)
{
    return geteuid() == 0 ||
           (exit_code != PKEXEC_DISMISSED && exit_code != PKEXEC_NOT_AUTHORIZED) ||
           fail_elevation_refused(error);
}

static gboolean has_ended(Process *process)
{
    int status = 0;
    if (!process->ended && waitpid(process->pid, &status, WNOHANG) != 0) {
        process->ended = TRUE;
        process->exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return process->ended;
}

gboolean process_wait(Process *process, gint64 milliseconds, int *exit_code)
{
    gint64 start = g_get_monotonic_time();
    gint64 longest = process->pidfd < 0 ? POLL_WITHOUT_PIDFD_MS : LONGEST_POLL_MS;
    while (!has_ended(process)) {
        gint64 waited = (g_get_monotonic_time() - start) / 1000;
        gint64 left = milliseconds < 0 ? longest : milliseconds - waited;
        if (left <= 0)
            return FALSE;
        poll(&(struct pollfd){.fd = process->pidfd, .events = POLLIN}, 1, (int)MIN(left, longest));
    }
    if (exit_code)
        *exit_code = process->exit_code;
    return TRUE;
}

guint process_id(const Process *process)
{
    return (guint)process->pid;
}

void process_kill(Process *process)
{
    if (!has_ended(process))
        kill(process->pid, SIGKILL);
    process_wait(process, -1, NULL);
}

static gpointer reap(gpointer pid)
{
    TEMP_FAILURE_RETRY(waitpid(GPOINTER_TO_INT(pid), NULL, 0));
    return NULL;
}

void process_free(Process *process)
{
    if (!process)
        return;
    if (!has_ended(process))
        g_thread_unref(g_thread_new("reaper", reap, GINT_TO_POINTER(process->pid)));
    if (process->pidfd >= 0)
        close(process->pidfd);
    g_free(process);
}

char *process_find_program(const char *name)
{
    return g_find_program_in_path(name);
}
