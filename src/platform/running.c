#include "platform/running.h"

#include "platform/backend.h"

static void running_program_clear(gpointer program)
{
    g_free(((RunningProgram *)program)->path);
}

GArray *process_list_running(const char *path)
{
    GArray *programs = g_array_new(FALSE, FALSE, sizeof(RunningProgram));
    g_array_set_clear_func(programs, running_program_clear);
    backend_list_running(path, programs);
    return programs;
}

char *process_find_running(const char *path)
{
    g_autoptr(GArray) programs = process_list_running(path);
    if (programs->len == 0)
        return NULL;
    return g_filename_display_basename(g_array_index(programs, RunningProgram, 0).path);
}
