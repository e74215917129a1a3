#include "platform/system.h"

#include "platform/common.h"
#include "platform/fs.h"
#include "platform/win32/api.h"

#include <bcrypt.h>
#include <shellapi.h>
#include <shlobj.h>

#define FIRST_BUILD_OF_WINDOWS_11 22000

const char *system_platform(void)
{
    return "windows-" HOST_CPU;
}

const char *system_program_suffix(void)
{
    return ".exe";
}

/* All threads have one heap already. */
void system_share_heaps(void)
{
}

char *system_description(void)
{
    /* True only because the manifest names Windows 10. */
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    GetVersionExW(&version);
    DWORD name = version.dwBuildNumber >= FIRST_BUILD_OF_WINDOWS_11 ? 11 : version.dwMajorVersion;
    gboolean is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return g_strdup_printf("Windows %lu (build %lu) %s%s", name, version.dwBuildNumber, HOST_CPU,
                           is_wine ? ", under Wine" : "");
}

char *system_executable(void)
{
    g_autofree wchar_t *wide = g_new0(wchar_t, UNICODE_STRING_MAX_CHARS + 1);
    GetModuleFileNameW(NULL, wide, UNICODE_STRING_MAX_CHARS);
    g_autofree char *path = wide_path_to_utf8(wide);
    return fs_resolve(path);
}

static char *local_application_data(void)
{
    wchar_t *wide = NULL;
    HRESULT result = SHGetKnownFolderPath(&FOLDERID_LocalAppData, 0, NULL, &wide);
    char *path = SUCCEEDED(result) ? wide_to_utf8(wide) : g_strdup(g_get_home_dir());
    CoTaskMemFree(wide);
    return path;
}

char *system_user_folder(UserFolder kind)
{
    static const char *const names[] = {
        [USER_FOLDER_CONFIG] = "config",
        [USER_FOLDER_DATA] = "data",
        [USER_FOLDER_CACHE] = "cache",
        [USER_FOLDER_STATE] = "state",
    };
    const char *chosen = user_folder_chosen(kind);
    if (chosen)
        return g_build_filename(chosen, "outrider", NULL);
    g_autofree char *local = local_application_data();
    return g_build_filename(local, "Outrider", names[kind], NULL);
}

const char *system_ca_file(void)
{
    return NULL;
}

void system_random(void *buffer, gsize size)
{
    g_assert(size <= G_MAXUINT32);
    if (!BCRYPT_SUCCESS(
            BCryptGenRandom(NULL, buffer, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG)))
        g_error("BCryptGenRandom failed");
}

gboolean system_show(const char *address_or_folder, GError **error)
{
    gboolean is_folder = g_path_is_absolute(address_or_folder);
    g_autofree wchar_t *wide =
        is_folder ? wide_plain_path(address_or_folder) : wide_from_utf8(address_or_folder);
    /* The class keeps the shell from taking the folder "game" for the program "game.exe". */
    SHELLEXECUTEINFOW request = {
        .cbSize = sizeof request,
        .fMask = SEE_MASK_FLAG_NO_UI | (is_folder ? SEE_MASK_CLASSNAME : 0),
        .lpClass = is_folder ? L"folder" : NULL,
        .lpFile = wide,
        .nShow = SW_SHOWNORMAL,
    };
    return (is_showable(address_or_folder) && ShellExecuteExW(&request)) ||
           fail_to_show(error, address_or_folder);
}

void system_lower_thread_priority(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}
