#include "platform/win32/windowing.h"

#include "base/home.h"
#include "platform/fs.h"
#include "platform/win32/api.h"

#include <propsys.h>
#include <shellapi.h>

#define STUB_ENDING "-launcher.exe"
#define APPLICATION_PREFIX "Outrider." /* installer.nsi gives its shortcuts the same id */
#define LONGEST_TITLE 256

char *windowing_find_stub(const char *executable)
{
    g_autofree char *version = g_path_get_dirname(executable);
    g_autofree char *versions = g_path_get_dirname(version);
    g_autofree char *home = g_path_get_dirname(versions);
    g_auto(GStrv) names =
        g_str_has_suffix(versions, "\\" HOME_VERSIONS) ? fs_list(home, NULL) : NULL;
    for (char **name = names; name && *name; name++)
        if (g_str_has_suffix(*name, STUB_ENDING))
            return g_build_filename(home, *name, NULL);
    return NULL;
}

/* The System.AppUserModel properties. propkey.h would define a thousand others with them. */
typedef enum {
    PROPERTY_COMMAND = 2,
    PROPERTY_ICON = 3,
    PROPERTY_NAME = 4,
    PROPERTY_ID = 5,
} Property;

static void set_property(IPropertyStore *store, Property property, const char *text)
{
    const PROPERTYKEY key = {
        {0x9f4c2855, 0x9f79, 0x4b39, {0xa8, 0xd0, 0xe1, 0xd4, 0x2d, 0xe1, 0xd5, 0xf3}}, property};
    g_autofree wchar_t *wide = wide_from_utf8(text);
    PROPVARIANT value = {.vt = VT_LPWSTR, .pwszVal = wide};
    store->lpVtbl->SetValue(store, &key, &value);
}

/* Left alone, "Pin to taskbar" would pin this version, which self-update soon removes. */
static void pin_to_stub(HWND window, const char *stub)
{
    IPropertyStore *store = NULL;
    if (FAILED(SHGetPropertyStoreForWindow(window, &IID_IPropertyStore, (void **)&store)))
        return;
    g_autofree char *home = g_path_get_dirname(stub);
    g_autofree char *name = g_path_get_basename(stub);
    g_autofree char *command = g_strdup_printf("\"%s\"", stub);
    g_autofree char *icon = g_strconcat(home, "\\icon.ico,0", NULL);
    g_autofree char *id = g_strconcat(APPLICATION_PREFIX, name, NULL);
    wchar_t wide_title[LONGEST_TITLE] = L"";
    GetWindowTextW(window, wide_title, LONGEST_TITLE);
    g_autofree char *title = wide_to_utf8(wide_title);

    set_property(store, PROPERTY_COMMAND, command);
    set_property(store, PROPERTY_NAME, *title ? title : name);
    set_property(store, PROPERTY_ICON, icon);
    /* Last, as this is what makes the taskbar read the others. */
    set_property(store, PROPERTY_ID, id);
    store->lpVtbl->Release(store);
}

/* Only a window with no parent or owner gets one. */
static gboolean is_getting_taskbar_button(const CWPSTRUCT *sent)
{
    if (sent->message != WM_WINDOWPOSCHANGING)
        return FALSE;
    const WINDOWPOS *change = (const WINDOWPOS *)sent->lParam;
    return (change->flags & SWP_SHOWWINDOW) && !GetParent(sent->hwnd) &&
           !GetWindow(sent->hwnd, GW_OWNER);
}

static LRESULT CALLBACK on_message(int code, WPARAM sender, LPARAM message)
{
    const CWPSTRUCT *sent = (const CWPSTRUCT *)message;
    if (code == HC_ACTION && is_getting_taskbar_button(sent)) {
        g_autofree char *executable = system_executable();
        g_autofree char *stub = windowing_find_stub(executable);
        if (stub)
            pin_to_stub(sent->hwnd, stub);
    }
    return CallNextHookEx(NULL, code, sender, message);
}

static gboolean opens_windows(void)
{
    const BYTE *image = (const BYTE *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers =
        (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
    return headers->OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
}

void windowing_prepare(void)
{
    if (!opens_windows())
        return;
    SetWindowsHookExW(WH_CALLWNDPROC, on_message, NULL, GetCurrentThreadId());
}
