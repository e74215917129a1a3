#include "platform/win32/api.h"

#include <sddl.h>
#include <string.h>
#include <wchar.h>

/* mingw-w64 10 lacks these. */
#ifndef ERROR_VIRUS_INFECTED
#define ERROR_VIRUS_INFECTED 225
#define ERROR_VIRUS_DELETED 226
#define ERROR_ELEVATION_REQUIRED 740
#define ERROR_DISK_QUOTA_EXCEEDED 1295
#endif

#define NT_DELETE_PENDING ((LONG)0xC0000056)
NTSYSAPI LONG NTAPI RtlGetLastNtStatus(void);

#define LONG_PREFIX "\\\\?\\"
#define LONG_SHARE_PREFIX "\\\\?\\UNC\\"
#define DEVICE_PREFIX "\\\\.\\"
#define SHARE_PREFIX "\\\\"

gboolean handle_is_valid(Handle handle)
{
    return handle != NULL && handle != INVALID_HANDLE_VALUE;
}

void handle_clear(Handle *handle)
{
    if (handle_is_valid(*handle))
        CloseHandle(*handle);
    *handle = NULL;
}

void local_clear(void *pointer_to_pointer)
{
    LocalFree(*(void **)pointer_to_pointer);
}

wchar_t *wide_from_utf8(const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = g_new0(wchar_t, (gsize)length + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *wide_to_utf8(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = g_malloc0((gsize)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

wchar_t *wide_plain_path(const char *path)
{
    g_autofree wchar_t *given = wide_from_utf8(path);
    DWORD length = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = g_new0(wchar_t, (gsize)length + 1);
    GetFullPathNameW(given, length, full, NULL);
    return full;
}

wchar_t *wide_path(const char *path)
{
    g_autofree wchar_t *wide = wide_plain_path(path);
    g_autofree char *full = wide_to_utf8(wide);
    if (!*full || g_str_has_prefix(full, LONG_PREFIX) || g_str_has_prefix(full, DEVICE_PREFIX))
        return g_steal_pointer(&wide);
    g_autofree char *prefixed =
        g_str_has_prefix(full, SHARE_PREFIX)
            ? g_strconcat(LONG_SHARE_PREFIX, full + strlen(SHARE_PREFIX), NULL)
            : g_strconcat(LONG_PREFIX, full, NULL);
    return wide_from_utf8(prefixed);
}

char *wide_path_to_utf8(const wchar_t *path)
{
    g_autofree char *text = wide_to_utf8(path);
    if (g_str_has_prefix(text, LONG_SHARE_PREFIX))
        return g_strconcat(SHARE_PREFIX, text + strlen(LONG_SHARE_PREFIX), NULL);
    return g_strdup(g_str_has_prefix(text, LONG_PREFIX) ? text + strlen(LONG_PREFIX) : text);
}

Handle handle_open(const char *path, DWORD access, DWORD flags)
{
    wchar_t *wide = wide_path(path);
    Handle handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    DWORD number = error_last();
    g_free(wide);
    SetLastError(number);
    return handle;
}

gboolean clear_read_only(const wchar_t *path)
{
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) &&
           SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
}

DWORD handle_open_patiently(const char *path, DWORD access, DWORD disposition,
                            SECURITY_ATTRIBUTES *security, Handle *handle)
{
    g_autofree wchar_t *wide = wide_path(path);
    FileRetry retry = {0};
    for (;;) {
        *handle = CreateFileW(wide, access, SHARE_ALL, security, disposition, FILE_ATTRIBUTE_NORMAL,
                              NULL);
        DWORD number = handle_is_valid(*handle) ? ERROR_SUCCESS : error_last();
        /* "Read-only" in a folder's Properties marks every file in it, our own too. */
        gboolean cleared =
            number == ERROR_ACCESS_DENIED && (access & GENERIC_WRITE) && clear_read_only(wide);
        if (!(cleared || error_is_held(number)) || !file_retry_wait(&retry))
            return number;
    }
}

/* The C runtime's rules: backslashes double before a quote, and nowhere else. */
void append_quoted_argument(GString *line, const char *word)
{
    if (*word && !strpbrk(word, " \t\n\v\"&|<>^()")) {
        g_string_append(line, word);
        return;
    }
    g_string_append_c(line, '"');
    for (const char *next = word; *next;) {
        gsize slashes = strspn(next, "\\");
        gboolean doubles = next[slashes] == '"' || next[slashes] == '\0';
        for (gsize i = 0; i < (doubles ? 2 * slashes : slashes); i++)
            g_string_append_c(line, '\\');
        next += slashes;
        if (*next == '"')
            g_string_append_c(line, '\\');
        if (*next)
            g_string_append_c(line, *next++);
    }
    g_string_append_c(line, '"');
}

SECURITY_ATTRIBUTES security_for_user_only(void)
{
    struct {
        TOKEN_USER token;
        BYTE sid[SECURITY_MAX_SID_SIZE];
    } user;
    DWORD size = 0;
    g_auto(Handle) token = NULL;
    local_auto char *sid = NULL;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
        GetTokenInformation(token, TokenUser, &user, sizeof user, &size))
        ConvertSidToStringSidA(user.token.User.Sid, &sid);

    /* Protected from the folder's own list; "OW" is whoever owns the file. */
    g_autofree char *list =
        g_strdup_printf("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", sid ? sid : "OW");
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorA(list, SDDL_REVISION_1,
                                                              &security.lpSecurityDescriptor, NULL))
        g_error("Windows refuses the access list %s", list);
    return security;
}

static const struct {
    DWORD number;
    Cause cause;
} causes[] = {
    {ERROR_FILE_NOT_FOUND, CAUSE_MISSING},
    {ERROR_PATH_NOT_FOUND, CAUSE_MISSING},
    {ERROR_DIRECTORY, CAUSE_MISSING},
    {ERROR_INVALID_DRIVE, CAUSE_MISSING},
    {ERROR_BAD_NETPATH, CAUSE_MISSING},
    {ERROR_BAD_NET_NAME, CAUSE_MISSING},
    {ERROR_DISK_FULL, CAUSE_FULL},
    {ERROR_HANDLE_DISK_FULL, CAUSE_FULL},
    {ERROR_DISK_QUOTA_EXCEEDED, CAUSE_FULL},
    {ERROR_ACCESS_DENIED, CAUSE_DENIED},
    {ERROR_WRITE_PROTECT, CAUSE_READ_ONLY},
    {ERROR_SHARING_VIOLATION, CAUSE_HELD},
    {ERROR_LOCK_VIOLATION, CAUSE_HELD},
    {ERROR_USER_MAPPED_FILE, CAUSE_HELD},
    {ERROR_DELETE_PENDING, CAUSE_HELD},
    {ERROR_ALREADY_EXISTS, CAUSE_IN_THE_WAY},
    {ERROR_FILE_EXISTS, CAUSE_IN_THE_WAY},
    {ERROR_DIR_NOT_EMPTY, CAUSE_NOT_EMPTY},
    {ERROR_INVALID_NAME, CAUSE_BAD_NAME},
    {ERROR_BAD_PATHNAME, CAUSE_BAD_NAME},
    {ERROR_FILENAME_EXCED_RANGE, CAUSE_BAD_NAME},
    {ERROR_FILE_TOO_LARGE, CAUSE_TOO_LARGE},
    {ERROR_NOT_SAME_DEVICE, CAUSE_OTHER_VOLUME},
    {ERROR_BAD_EXE_FORMAT, CAUSE_NOT_A_PROGRAM},
    {ERROR_BAD_FORMAT, CAUSE_NOT_A_PROGRAM},
    {ERROR_EXE_MACHINE_TYPE_MISMATCH, CAUSE_NOT_A_PROGRAM},
    {ERROR_ELEVATION_REQUIRED, CAUSE_NEEDS_ADMINISTRATOR},
    {ERROR_VIRUS_INFECTED, CAUSE_ANTIVIRUS},
    {ERROR_VIRUS_DELETED, CAUSE_ANTIVIRUS},
};

static const Cause *find_cause(DWORD number)
{
    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++)
        if (causes[i].number == number)
            return &causes[i].cause;
    return NULL;
}

DWORD error_last(void)
{
    DWORD number = GetLastError();
    gboolean lingers = number == ERROR_ACCESS_DENIED && RtlGetLastNtStatus() == NT_DELETE_PENDING;
    return lingers ? ERROR_DELETE_PENDING : number;
}

gboolean error_is_missing(DWORD number)
{
    const Cause *cause = find_cause(number);
    return cause && *cause == CAUSE_MISSING;
}

gboolean error_is_held(DWORD number)
{
    const Cause *cause = find_cause(number);
    return cause && *cause == CAUSE_HELD;
}

gboolean fail_windows(GError **error, Act act, const char *path, DWORD number)
{
    const Cause *cause = find_cause(number);
    if (cause)
        return fail_path(error, act, path, *cause);
    g_autofree char *words = g_win32_error_message((gint)number);
    g_strchomp(words);
    int length = (int)strlen(words) - (g_str_has_suffix(words, ".") ? 1 : 0);
    g_autofree char *detail = g_strdup_printf("%.*s (%lu)", length, words, number);
    return fail_path_oddly(error, act, path, detail);
}
