#include "base/home.h"
#include "stub/host.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST 32768 /* of a path, and of a command line */
#define LONGEST_COMPLAINT 1024

struct Host {
    wchar_t home[LONGEST], path[LONGEST], command[LONGEST];
    HANDLE job, child;
};

/* The child shares the console and hears Ctrl-C itself; the stub stays for its exit code. */
static BOOL WINAPI outlive_interrupt(DWORD event)
{
    return TRUE;
}

/* Killing the stub kills the launcher, as on Linux, but never a game that the launcher started. */
static HANDLE make_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK,
    };
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

Host *host_open(char **argv)
{
    Host *host = calloc(1, sizeof *host);
    if (!host || !GetModuleFileNameW(NULL, host->home, LONGEST) || !wcsrchr(host->home, L'\\')) {
        free(host);
        return NULL;
    }
    *wcsrchr(host->home, L'\\') = L'\0';
    host->job = make_job();
    SetConsoleCtrlHandler(outlive_interrupt, TRUE);
    return host;
}

void host_close(Host *host)
{
    free(host);
}

int host_version_below(Host *host, int limit)
{
    WIN32_FIND_DATAW entry;
    (void)swprintf(host->path, LONGEST, L"%ls\\" HOME_VERSIONS "\\*", host->home);
    HANDLE search = FindFirstFileW(host->path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return 0;
    long best = 0;
    do {
        wchar_t *end = NULL;
        long number = wcstol(entry.cFileName, &end, 10);
        if (!*end && number > best && number < limit)
            best = number;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return (int)best;
}

static wchar_t *path_in(Host *host, int version, const char *name, const wchar_t *suffix)
{
    (void)swprintf(host->path, LONGEST, L"%ls\\" HOME_VERSIONS "\\%d\\%hs%ls", host->home, version,
                   name, suffix);
    return host->path;
}

bool host_has_file(Host *host, int version, const char *path)
{
    return GetFileAttributesW(path_in(host, version, path, L"")) != INVALID_FILE_ATTRIBUTES;
}

void host_set_variable(const char *name, const char *value)
{
    SetEnvironmentVariableA(name, value);
}

/* The command line after the stub's own name, with its quoting untouched. */
static const wchar_t *own_arguments(void)
{
    const wchar_t *at = GetCommandLineW();
    for (bool quoted = false; *at && (quoted || (*at != L' ' && *at != L'\t')); at++)
        quoted ^= *at == L'"';
    return at;
}

bool host_start(Host *host, int version, const char *program)
{
    const wchar_t *path = path_in(host, version, program, L".exe");
    if (swprintf(host->command, LONGEST, L"\"%ls\"%ls", path, own_arguments()) < 0)
        return false;
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION process;
    if (!CreateProcessW(path, host->command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL,
                        &startup, &process))
        return false;
    AssignProcessToJobObject(host->job, process.hProcess);
    ResumeThread(process.hThread);
    CloseHandle(process.hThread);
    host->child = process.hProcess;
    return true;
}

bool host_wait(Host *host, int milliseconds, int *exit_code)
{
    DWORD code = 1;
    if (WaitForSingleObject(host->child, milliseconds < 0 ? INFINITE : (DWORD)milliseconds) ==
        WAIT_TIMEOUT)
        return false;
    GetExitCodeProcess(host->child, &code);
    CloseHandle(host->child);
    *exit_code = (int)code;
    return true;
}

bool host_run(Host *host, int version, const char *program, int *exit_code)
{
    return host_start(host, version, program) && host_wait(host, -1, exit_code);
}

void host_kill(Host *host)
{
    int ignored = 0;
    TerminateProcess(host->child, 1);
    host_wait(host, -1, &ignored);
}

void host_complain(const char *text)
{
    wchar_t wide[LONGEST_COMPLAINT] = L"";
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, LONGEST_COMPLAINT);
    if (STUB_OPENS_WINDOW) {
        MessageBoxW(NULL, wide, L"Outrider", MB_ICONERROR);
        return;
    }
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD written = 0;
    if (!WriteConsoleW(errors, wide, (DWORD)wcslen(wide), &written, NULL))
        WriteFile(errors, text, (DWORD)strlen(text), &written, NULL);
}
