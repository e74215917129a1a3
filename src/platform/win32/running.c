#include "platform/running.h"
#include "platform/backend.h"
#include "platform/common.h"
#include "platform/fs.h"
#include "platform/system.h"
#include "platform/win32/api.h"

#include "base/relpath.h"

#include <stdlib.h>
#include <tlhelp32.h>

typedef struct {
    DWORD id, parent;
} ProcessEntry;

static GArray *list_processes(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(ProcessEntry));
    g_auto(Handle) snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W found = {.dwSize = sizeof found};
    for (BOOL more = Process32FirstW(snapshot, &found); more;
         more = Process32NextW(snapshot, &found)) {
        ProcessEntry entry = {found.th32ProcessID, found.th32ParentProcessID};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static DWORD parent_of(const GArray *entries, DWORD id)
{
    for (guint i = 0; i < entries->len; i++)
        if (g_array_index(entries, ProcessEntry, i).id == id)
            return g_array_index(entries, ProcessEntry, i).parent;
    return 0;
}

static gboolean is_ancestor(const GArray *entries, DWORD id)
{
    /* Bounded, as a dead parent's id may since have gone to its own descendant. */
    DWORD current = GetCurrentProcessId();
    for (guint i = 0; i < entries->len && current != 0 && current != id; i++)
        current = parent_of(entries, current);
    return current == id;
}

/* This much may be asked even of a process that runs as administrator. */
static char *program_of(DWORD id)
{
    g_auto(Handle) process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id);
    DWORD length = UNICODE_STRING_MAX_CHARS;
    g_autofree wchar_t *wide = g_new(wchar_t, length);
    if (!process || !QueryFullProcessImageNameW(process, 0, wide, &length))
        return NULL;
    g_autofree char *path = wide_path_to_utf8(wide);
    return fs_resolve(path);
}

void backend_list_running(const char *path, GArray *programs)
{
    g_autofree char *resolved = fs_resolve(path);
    g_autofree char *top = relpath_fold(resolved);
    g_autofree char *executable = system_executable();
    g_autofree char *own = relpath_fold(executable);
    g_autoptr(GArray) entries = list_processes();
    for (guint i = 0; i < entries->len; i++) {
        DWORD id = g_array_index(entries, ProcessEntry, i).id;
        g_autofree char *program = program_of(id);
        g_autofree char *folded = program ? relpath_fold(program) : NULL;
        if (!folded || !path_is_within(folded, top) || path_is_outrider(folded, own))
            continue;
        if (g_str_equal(folded, top) || !is_ancestor(entries, id)) {
            RunningProgram found = {id, g_steal_pointer(&program)};
            g_array_append_val(programs, found);
        }
    }
}

/* Windows can ask only a window to close, and a hung one does not hear it. */
void process_stop(const GArray *ids, gint64 grace_ms)
{
    for (guint i = 0; i < ids->len; i++) {
        g_auto(Handle) process =
            OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, g_array_index(ids, guint, i));
        if (process && TerminateProcess(process, EXIT_FAILURE))
            WaitForSingleObject(process, PROCESS_STOP_WAIT_MS);
    }
}
