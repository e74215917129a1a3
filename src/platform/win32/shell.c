#include "platform/shell.h"

#include "platform/win32/com.h"

#include <shellapi.h>
#include <shobjidl.h>

#define NOTIFICATION_MS 8000
#define WM_NOTIFICATION (WM_APP + 1)
#define WINDOW_CLASS L"OutriderNotification"

struct Shell {
    char *name;
    void (*on_click)(gpointer user);
    gpointer user;
    ITaskbarList3 *taskbar;
    HANDLE power_request; /* NULL unless the computer is kept awake */
    /* A notification belongs to an icon in the tray, and that to a window. NULL for none. */
    HWND listener;
};

Shell *shell_new(const ShellOptions *options)
{
    Shell *shell = g_new(Shell, 1);
    *shell = (Shell){g_strdup(options->name), options->on_click, options->user};
    return shell;
}

void shell_free(Shell *shell)
{
    shell_keep_awake(shell, NULL);
    shell_notify(shell, NULL);
    com_clear(&shell->taskbar);
    g_free(shell->name);
    g_free(shell);
}

static BOOL CALLBACK find_button_owner(HWND window, LPARAM found)
{
    if (!IsWindowVisible(window) || GetWindow(window, GW_OWNER) ||
        (GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW))
        return TRUE;
    *(HWND *)found = window;
    return FALSE;
}

void shell_show_progress(Shell *shell, TaskbarState state, guint percent)
{
    static const TBPFLAG flags[] = {
        [TASKBAR_NONE] = TBPF_NOPROGRESS,
        [TASKBAR_RUNNING] = TBPF_NORMAL,
        [TASKBAR_PAUSED] = TBPF_PAUSED,
        [TASKBAR_FAILED] = TBPF_ERROR,
    };
    HWND window = NULL;
    EnumThreadWindows(GetCurrentThreadId(), find_button_owner, (LPARAM)&window);
    if (window && !shell->taskbar &&
        SUCCEEDED(com_create(&CLSID_TaskbarList, &IID_ITaskbarList3, &shell->taskbar)))
        shell->taskbar->lpVtbl->HrInit(shell->taskbar);
    if (!window || !shell->taskbar)
        return;
    if (state != TASKBAR_NONE)
        shell->taskbar->lpVtbl->SetProgressValue(shell->taskbar, window, percent, 100);
    shell->taskbar->lpVtbl->SetProgressState(shell->taskbar, window, flags[state]);
}

void shell_keep_awake(Shell *shell, const char *reason)
{
    /* Without the second, Modern Standby would halt the download once the screen goes dark. */
    static const POWER_REQUEST_TYPE needs[] = {PowerRequestSystemRequired,
                                               PowerRequestExecutionRequired};
    for (gsize i = 0; shell->power_request && i < G_N_ELEMENTS(needs); i++)
        PowerClearRequest(shell->power_request, needs[i]);
    handle_clear(&shell->power_request);
    if (!reason)
        return;
    g_autofree wchar_t *wide = wide_from_utf8(reason);
    REASON_CONTEXT context = {POWER_REQUEST_CONTEXT_VERSION, POWER_REQUEST_CONTEXT_SIMPLE_STRING,
                              .Reason.SimpleReasonString = wide};
    HANDLE request = PowerCreateRequest(&context);
    shell->power_request = handle_is_valid(request) ? request : NULL;
    for (gsize i = 0; shell->power_request && i < G_N_ELEMENTS(needs); i++)
        PowerSetRequest(shell->power_request, needs[i]);
}

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM icon, LPARAM event)
{
    const Shell *shell = (const Shell *)GetWindowLongPtrW(window, GWLP_USERDATA);
    if (message == WM_NOTIFICATION && (event == NIN_BALLOONUSERCLICK || event == WM_LBUTTONUP) &&
        shell && shell->on_click)
        shell->on_click(shell->user);
    return DefWindowProcW(window, message, icon, event);
}

static void copy_text(wchar_t *field, int size, const char *text)
{
    g_autofree wchar_t *wide = wide_from_utf8(text);
    lstrcpynW(field, wide, size);
}

void shell_notify(Shell *shell, const char *text)
{
    NOTIFYICONDATAW icon = {.cbSize = sizeof icon, .hWnd = shell->listener};
    if (shell->listener) {
        Shell_NotifyIconW(NIM_DELETE, &icon);
        DestroyWindow(g_steal_pointer(&shell->listener));
    }
    if (!text)
        return;
    HINSTANCE program = GetModuleHandleW(NULL);
    RegisterClassW(&(WNDCLASSW){
        .lpfnWndProc = on_message, .hInstance = program, .lpszClassName = WINDOW_CLASS});
    shell->listener =
        CreateWindowExW(0, WINDOW_CLASS, L"", 0, 0, 0, 0, 0, HWND_MESSAGE, NULL, program, NULL);
    SetWindowLongPtrW(shell->listener, GWLP_USERDATA, (LONG_PTR)shell);

    icon.hWnd = shell->listener;
    icon.uFlags = NIF_MESSAGE | NIF_ICON | NIF_TIP | NIF_INFO;
    icon.uCallbackMessage = WM_NOTIFICATION;
    icon.hIcon = LoadIconW(program, MAKEINTRESOURCEW(1));
    icon.dwInfoFlags = NIIF_USER | NIIF_LARGE_ICON | NIIF_RESPECT_QUIET_TIME;
    copy_text(icon.szTip, G_N_ELEMENTS(icon.szTip), shell->name);
    copy_text(icon.szInfoTitle, G_N_ELEMENTS(icon.szInfoTitle), shell->name);
    copy_text(icon.szInfo, G_N_ELEMENTS(icon.szInfo), text);
    g_info("desktop: %s: %s", Shell_NotifyIconW(NIM_ADD, &icon) ? "notified" : "not notified",
           text);
}

guint shell_notification_milliseconds(void)
{
    return NOTIFICATION_MS;
}
