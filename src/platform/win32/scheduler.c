#include "platform/scheduler.h"

#include "base/clock.h"
#include "base/units.h"
#include "platform/win32/com.h"

#include <initguid.h>
#include <oleauto.h>
#include <taskschd.h>

#define HOUR G_GINT64_CONSTANT(3600)

/* A time trigger, as one for logon would need an administrator on some machines. */
#define TASK                                                                                       \
    "<Task version=\"1.2\" xmlns=\"http://schemas.microsoft.com/windows/2004/02/mit/task\">"       \
    "<RegistrationInfo><Description>%s</Description></RegistrationInfo>"                           \
    "<Triggers><TimeTrigger>"                                                                      \
    "<Repetition><Interval>PT1H</Interval></Repetition>"                                           \
    "<StartBoundary>%s</StartBoundary><EndBoundary>%s</EndBoundary>"                               \
    "</TimeTrigger></Triggers>"                                                                    \
    "<Settings>"                                                                                   \
    "<MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>"                                 \
    "<DisallowStartIfOnBatteries>true</DisallowStartIfOnBatteries>"                                \
    "<StopIfGoingOnBatteries>true</StopIfGoingOnBatteries>"                                        \
    "<StartWhenAvailable>true</StartWhenAvailable>"                                                \
    "<DeleteExpiredTaskAfter>P1D</DeleteExpiredTaskAfter>"                                         \
    "</Settings>"                                                                                  \
    "<Actions><Exec><Command>\"%s\"</Command><Arguments>%s</Arguments></Exec></Actions>"           \
    "</Task>"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(BSTR, SysFreeString, NULL)

static BSTR bstr_from_utf8(const char *text)
{
    g_autofree wchar_t *wide = wide_from_utf8(text);
    return SysAllocString(wide);
}

/* All users' tasks share one folder. */
static BSTR task_name(const char *name)
{
    g_autofree char *own = system_user_folder(USER_FOLDER_CONFIG);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, own, -1);
    g_autofree char *whole = g_strdup_printf("%s-%.8s", name, hash);
    return bstr_from_utf8(whole);
}

static HRESULT open_folder(ITaskFolder **folder)
{
    com_auto ITaskService *service = NULL;
    g_auto(BSTR) top = bstr_from_utf8("\\");
    const VARIANT none = {0};
    HRESULT result = com_create(&CLSID_TaskScheduler, &IID_ITaskService, &service);
    if (SUCCEEDED(result))
        result = service->lpVtbl->Connect(service, none, none, none, none);
    return SUCCEEDED(result) ? service->lpVtbl->GetFolder(service, top, folder) : result;
}

static gboolean check(HRESULT result, GError **error)
{
    return SUCCEEDED(result) ||
           fail(error, FAIL_OTHER,
                _("Windows' Task Scheduler refused the change to background updates (error "
                  "0x%08X). Check that its service runs, or ask your administrator."),
                (guint)result);
}

static BSTR describe_task(const char *const *arguments)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *const *word = arguments + 1; *word; word++) {
        g_string_append(line, line->len ? " " : "");
        append_quoted_argument(line, *word);
    }
    gint64 now = clock_system();
    g_autofree char *xml = g_markup_printf_escaped(
        TASK, _("Downloads the game's updates while its launcher is closed."),
        units_iso(now + HOUR).text, units_iso(now + 24 * HOUR * SCHEDULER_LAPSE_DAYS).text,
        arguments[0], line->str);
    return bstr_from_utf8(xml);
}

gboolean scheduler_add(const char *name, const char *const *arguments, GError **error)
{
    com_auto ITaskFolder *folder = NULL;
    com_auto IRegisteredTask *task = NULL;
    g_auto(BSTR) path = task_name(name);
    g_auto(BSTR) xml = describe_task(arguments);
    const VARIANT none = {0};
    return check(open_folder(&folder), error) &&
           check(folder->lpVtbl->RegisterTask(folder, path, xml, TASK_CREATE_OR_UPDATE, none, none,
                                              TASK_LOGON_INTERACTIVE_TOKEN, none, &task),
                 error);
}

gboolean scheduler_has(const char *name)
{
    com_auto ITaskFolder *folder = NULL;
    com_auto IRegisteredTask *task = NULL;
    g_auto(BSTR) path = task_name(name);
    return SUCCEEDED(open_folder(&folder)) &&
           SUCCEEDED(folder->lpVtbl->GetTask(folder, path, &task));
}

gboolean scheduler_remove(const char *name, GError **error)
{
    com_auto ITaskFolder *folder = NULL;
    g_auto(BSTR) path = task_name(name);
    if (!check(open_folder(&folder), error))
        return FALSE;
    HRESULT result = folder->lpVtbl->DeleteTask(folder, path, 0);
    return error_is_missing(HRESULT_CODE(result)) || check(result, error);
}
