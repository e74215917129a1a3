#include "platform/process.h"

#include "platform/fs.h"
#include "platform/win32/api.h"

#include <objbase.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define EXIT_KILLED 137 /* as on Linux */
#define STREAM_COUNT 3

struct Process {
    Handle handle;
    Handle job; /* of a child that ends with us; else NULL */
};

static gboolean is_batch_file(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".bat") || g_str_has_suffix(lower, ".cmd");
}

static gboolean is_installer_package(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".msi");
}

/*
 * cmd.exe drops the first and last quote of its command, so a batch file's gets a pair to lose. It
 * first goes to `batch_folder`, which may be NULL.
 */
static wchar_t *command_line(const char *const *arguments, const wchar_t *batch_folder)
{
    g_autofree wchar_t *program = wide_plain_path(arguments[0]);
    g_autofree char *path = wide_to_utf8(program);
    gboolean is_batch = is_batch_file(path);
    g_autoptr(GString) line = g_string_new(is_batch ? "cmd.exe /d /v:off /s /c \"" : "");
    g_autofree char *folder = is_batch && batch_folder ? wide_to_utf8(batch_folder) : NULL;
    if (folder)
        g_string_append_printf(line, "pushd \"%s\" && ", folder);
    if (is_installer_package(path))
        g_string_append(line, "msiexec.exe /i ");
    g_string_append_printf(line, "\"%s\"", path);
    for (const char *const *word = arguments + 1; *word; word++) {
        g_string_append_c(line, ' ');
        append_quoted_argument(line, *word);
    }
    if (is_batch)
        g_string_append_c(line, '"');
    return wide_from_utf8(line->str);
}

static wchar_t *program_to_run(const char *path)
{
    if (is_batch_file(path) || is_installer_package(path)) {
        wchar_t folder[MAX_PATH] = L"";
        GetSystemDirectoryW(folder, MAX_PATH);
        g_autofree char *system = wide_to_utf8(folder);
        g_autofree char *shell =
            g_build_filename(system, is_batch_file(path) ? "cmd.exe" : "msiexec.exe", NULL);
        return wide_from_utf8(shell);
    }
    /* The prefix only where it must be: many programs cannot find their own files behind it. */
    g_autofree wchar_t *plain = wide_plain_path(path);
    return wcslen(plain) < MAX_PATH ? g_steal_pointer(&plain) : wide_path(path);
}

/* cmd.exe runs a batch file, and reads these characters as commands however they are quoted. */
static gboolean check_batch_arguments(const char *const *arguments, GError **error)
{
    if (!is_batch_file(arguments[0]))
        return TRUE;
    for (const char *const *word = arguments + 1; *word; word++)
        if (strpbrk(*word, "\"%\r\n"))
            return fail(error, FAIL_USAGE,
                        _("“%s” is a batch file, which cannot safely take an argument with a "
                          "quote, a percent sign or a line break. Remove that argument."),
                        arguments[0]);
    return TRUE;
}

static int compare_variables(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, each ended by a NUL, and one more at the end. */
static wchar_t *environment_block(const char *const *environment)
{
    if (!environment)
        return NULL;
    g_auto(GStrv) sorted = g_strdupv((GStrv)environment);
    qsort(sorted, g_strv_length(sorted), sizeof *sorted, compare_variables);
    GArray *block = g_array_new(TRUE, FALSE, sizeof(wchar_t));
    for (char **variable = sorted; *variable; variable++) {
        g_autofree wchar_t *wide = wide_from_utf8(*variable);
        g_array_append_vals(block, wide, (guint)wcslen(wide) + 1);
    }
    g_array_append_vals(block, L"", 1);
    return (wchar_t *)g_array_free(block, FALSE);
}

/* The child's input, output and errors: inheritable handles, or NULL where we have none. */
typedef struct {
    Handle handles[STREAM_COUNT];
} Streams;

static void streams_clear(Streams *streams)
{
    for (gsize i = 0; i < STREAM_COUNT; i++)
        handle_clear(&streams->handles[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Streams, streams_clear)

static Handle open_inheritable(const wchar_t *path, DWORD disposition)
{
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .bInheritHandle = TRUE};
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, &security, disposition, 0,
                       NULL);
}

static Handle share_stream(DWORD which)
{
    HANDLE ours = GetStdHandle(which);
    HANDLE self = GetCurrentProcess();
    Handle copy = NULL;
    if (handle_is_valid(ours))
        DuplicateHandle(self, ours, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

/* Any other gets a console, and its player needs to see what it prints there. */
static gboolean is_windowed(const char *program)
{
    g_autofree wchar_t *path = program_to_run(program);
    SHFILEINFOW info;
    return HIWORD(SHGetFileInfoW(path, 0, &info, sizeof info, SHGFI_EXETYPE)) != 0;
}

/* With the right to append and not to write, each write goes to the file's end. */
static void streams_append_to(Streams *streams, const char *file)
{
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .bInheritHandle = TRUE};
    g_autofree wchar_t *path = wide_path(file);
    for (gsize i = 1; i < STREAM_COUNT; i++) {
        handle_clear(&streams->handles[i]);
        streams->handles[i] =
            CreateFileW(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE, SHARE_ALL,
                        &security, OPEN_ALWAYS, 0, NULL);
    }
}

static gboolean streams_open(Streams *streams, const ProcessOptions *options, GError **error)
{
    const DWORD ours[STREAM_COUNT] = {
        STD_INPUT_HANDLE,
        options->output == PROCESS_OUTPUT_TO_STDERR ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE,
        STD_ERROR_HANDLE,
    };
    for (gsize i = 0; i < STREAM_COUNT; i++)
        streams->handles[i] = options->output == PROCESS_OUTPUT_DISCARD
                                  ? open_inheritable(L"NUL", OPEN_EXISTING)
                                  : share_stream(ours[i]);
    if (options->log_file && is_windowed(options->arguments[0]))
        streams_append_to(streams, options->log_file);
    if (!options->output_file)
        return TRUE;
    g_autofree wchar_t *path = wide_path(options->output_file);
    handle_clear(&streams->handles[1]);
    streams->handles[1] = open_inheritable(path, CREATE_ALWAYS);
    return handle_is_valid(streams->handles[1]) ||
           fail_windows(error, ACT_WRITE, options->output_file, GetLastError());
}

/* With no streams to pass, a console program gets a console of its own. */
static DWORD create(const ProcessOptions *options, STARTUPINFOEXW *startup, Handle *handle)
{
    if (is_batch_file(options->arguments[0]) && fs_type(options->arguments[0]) == FS_ABSENT)
        return ERROR_FILE_NOT_FOUND;
    g_autofree wchar_t *program = program_to_run(options->arguments[0]);
    g_autofree wchar_t *line = command_line(options->arguments, NULL);
    g_autofree wchar_t *environment = environment_block(options->environment);
    g_autofree wchar_t *folder = options->folder ? wide_plain_path(options->folder) : NULL;

    /* One that nobody is meant to see keeps our error mode, and shows no "DLL not found" either. */
    DWORD flags =
        CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT |
        (options->output == PROCESS_OUTPUT_DISCARD ? CREATE_NO_WINDOW : CREATE_DEFAULT_ERROR_MODE);
    BOOL inherits = (startup->StartupInfo.dwFlags & STARTF_USESTDHANDLES) != 0;
    PROCESS_INFORMATION started;
    if (!CreateProcessW(program, line, NULL, NULL, inherits, flags, environment, folder,
                        &startup->StartupInfo, &started))
        return GetLastError();
    CloseHandle(started.hThread);
    *handle = started.hProcess;
    return ERROR_SUCCESS;
}

/* Names the handles that the child gets, as libraries open sockets that any child would inherit. */
static DWORD create_with_streams(const ProcessOptions *options, Streams *streams, Process *process)
{
    HANDLE inherited[STREAM_COUNT];
    gsize count = 0;
    for (gsize i = 0; i < STREAM_COUNT; i++)
        if (handle_is_valid(streams->handles[i]))
            inherited[count++] = streams->handles[i];

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    g_autofree LPPROC_THREAD_ATTRIBUTE_LIST attributes = g_malloc(size);
    InitializeProcThreadAttributeList(attributes, 2, 0, &size);
    if (count > 0)
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                  count * sizeof *inherited, NULL, NULL);
    /* From its first moment: a child whose parent dies while making it never runs, nor ends. */
    if (process->job)
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &process->job,
                                  sizeof process->job, NULL, NULL);
    STARTUPINFOEXW startup = {
        .StartupInfo.cb = sizeof startup,
        .StartupInfo.dwFlags = count > 0 ? STARTF_USESTDHANDLES : 0,
        .StartupInfo.hStdInput = streams->handles[0],
        .StartupInfo.hStdOutput = streams->handles[1],
        .StartupInfo.hStdError = streams->handles[2],
        .lpAttributeList = attributes,
    };
    DWORD number = create(options, &startup, &process->handle);
    DeleteProcThreadAttributeList(attributes);
    return number;
}

/* Its processes end when its last handle closes. */
static Handle mortal_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    };
    Handle job = CreateJobObjectW(NULL, NULL);
    if (job)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

Process *process_start(const ProcessOptions *options, GError **error)
{
    g_auto(Streams) streams = {0};
    if (!check_batch_arguments(options->arguments, error) ||
        !streams_open(&streams, options, error))
        return NULL;
    g_autoptr(Process) process = g_new0(Process, 1);
    process->job = options->ends_with_us ? mortal_job() : NULL;
    DWORD number = create_with_streams(options, &streams, process);
    /* The folder exists, but no process can work in one whose path is this long. */
    if (number == ERROR_DIRECTORY && options->folder && fs_type(options->folder) == FS_FOLDER)
        number = ERROR_FILENAME_EXCED_RANGE;
    if (number != ERROR_SUCCESS) {
        fail_windows(error, ACT_START, options->arguments[0], number);
        return NULL;
    }
    return g_steal_pointer(&process);
}

Process *process_start_elevated(const ProcessOptions *options, GError **error)
{
    if (!check_batch_arguments(options->arguments, error))
        return NULL;
    g_autofree wchar_t *program = program_to_run(options->arguments[0]);
    g_autofree wchar_t *folder = options->folder ? wide_plain_path(options->folder) : NULL;
    /* An elevated cmd.exe starts in the system's folder, whichever is asked for. */
    g_autofree wchar_t *line = command_line(options->arguments, folder);
    SHELLEXECUTEINFOW request = {
        .cbSize = sizeof request,
        .fMask = SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
        /* With no window in front, the prompt would only flash on the taskbar. */
        .hwnd = GetForegroundWindow(),
        .lpVerb = L"runas",
        .lpFile = program,
        .lpParameters = wcschr(line + 1, *line == L'"' ? L'"' : L' ') + 1,
        .lpDirectory = folder,
        .nShow = SW_SHOWNORMAL,
    };
    HRESULT com = CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    DWORD number = ShellExecuteExW(&request) ? ERROR_SUCCESS : GetLastError();
    if (SUCCEEDED(com))
        CoUninitialize();
    if (request.hProcess) {
        Process *process = g_new0(Process, 1);
        process->handle = request.hProcess;
        return process;
    }
    if (number == ERROR_CANCELLED || number == ERROR_ACCESS_DISABLED_BY_POLICY)
        fail_elevation_refused(error);
    else
        fail_windows(error, ACT_START, options->arguments[0], number ? number : ERROR_BAD_FORMAT);
    return NULL;
}

gboolean process_check_elevated_exit(int exit_code, GError **error)
{
    return TRUE;
}

gboolean process_wait(Process *process, gint64 milliseconds, int *exit_code)
{
    DWORD patience = milliseconds < 0 ? INFINITE : (DWORD)MIN(milliseconds, G_MAXINT32);
    if (WaitForSingleObject(process->handle, patience) != WAIT_OBJECT_0)
        return FALSE;
    DWORD code = 1;
    GetExitCodeProcess(process->handle, &code);
    if (exit_code)
        *exit_code = (int)code;
    return TRUE;
}

guint process_id(const Process *process)
{
    return GetProcessId(process->handle);
}

void process_kill(Process *process)
{
    TerminateProcess(process->handle, EXIT_KILLED);
    process_wait(process, -1, NULL);
}

void process_free(Process *process)
{
    if (!process)
        return;
    handle_clear(&process->handle);
    handle_clear(&process->job);
    g_free(process);
}

/* g_find_program_in_path would look for a bare name in the working folder first. */
char *process_find_program(const char *name)
{
    if (strpbrk(name, "/\\"))
        return g_find_program_in_path(name);
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ";", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *candidate = g_build_filename(*folder, name, NULL);
        char *program = g_path_is_absolute(candidate) ? g_find_program_in_path(candidate) : NULL;
        if (program)
            return program;
    }
    return NULL;
}
