#include "platform/common.h"

#include "platform/fs.h"

#include <string.h>

typedef struct {
    void (*work)(gpointer shared);
    gpointer shared;
    GDestroyNotify clear;
    GAsyncQueue *finished;
} BackgroundCall;

static gpointer run_call(gpointer data)
{
    g_autofree BackgroundCall *call = data;
    call->work(call->shared);
    g_atomic_rc_box_release_full(call->shared, call->clear);
    g_async_queue_push(call->finished, GINT_TO_POINTER(TRUE));
    g_async_queue_unref(call->finished);
    return NULL;
}

gboolean run_abandonable(void (*work)(gpointer shared), gpointer shared, GDestroyNotify clear,
                         guint milliseconds)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    BackgroundCall *call = g_new(BackgroundCall, 1);
    *call =
        (BackgroundCall){work, g_atomic_rc_box_acquire(shared), clear, g_async_queue_ref(finished)};
    g_thread_unref(g_thread_new("errand", run_call, call));
    return g_async_queue_timeout_pop(finished, (guint64)milliseconds * 1000) != NULL;
}

const char *user_folder_variable(UserFolder kind)
{
    static const char *const variables[] = {
        [USER_FOLDER_CONFIG] = "XDG_CONFIG_HOME",
        [USER_FOLDER_DATA] = "XDG_DATA_HOME",
        [USER_FOLDER_CACHE] = "XDG_CACHE_HOME",
        [USER_FOLDER_STATE] = "XDG_STATE_HOME",
    };
    return variables[kind];
}

const char *user_folder_chosen(UserFolder kind)
{
    const char *folder = g_getenv(user_folder_variable(kind));
    return folder && g_path_is_absolute(folder) ? folder : NULL;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv names_finish(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

char *path_nearest_existing(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (fs_type(path) != FS_ABSENT || g_str_equal(parent, path))
        return g_strdup(path);
    return path_nearest_existing(parent);
}

gboolean path_is_outrider(const char *program, const char *own_executable)
{
    if (g_str_equal(program, own_executable))
        return TRUE;
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *own_folder = g_path_get_dirname(own_executable);
    return g_str_has_prefix(name, "outrider") && g_str_equal(folder, own_folder);
}

gboolean is_showable(const char *address_or_folder)
{
    if (g_path_is_absolute(address_or_folder))
        return g_file_test(address_or_folder, G_FILE_TEST_IS_DIR);
    const char *scheme = g_uri_peek_scheme(address_or_folder);
    return g_strcmp0(scheme, "https") == 0 || g_strcmp0(scheme, "http") == 0;
}

gboolean fail_to_show(GError **error, const char *address_or_folder)
{
    return fail(error, FAIL_OTHER, _("Cannot open “%s”. Open it in your browser or file manager."),
                address_or_folder);
}

char *line_finish(GString *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (g_str_has_suffix(line->str, "\r"))
        g_string_truncate(line, line->len - 1);
    if (g_str_has_prefix(line->str, byte_order_mark))
        g_string_erase(line, 0, sizeof byte_order_mark - 1);
    return g_string_free(line, FALSE);
}
