/* A folder of its own for each test, with a name that is awkward on every system. */
#pragma once

#include "platform/fs.h"
#include "platform/system.h"

#include <string.h>

typedef struct {
    char *top;
    char *folder;
    GStringChunk *paths;
} Sandbox;

static inline void sandbox_set_up(Sandbox *box, gconstpointer unused)
{
    box->top = fs_make_temporary_folder(NULL, NULL);
    g_assert_nonnull(box->top);
    box->folder = g_build_filename(box->top, "Игры & co (ё)", NULL);
    box->paths = g_string_chunk_new(256);
    g_assert_true(fs_make_folders(box->folder, NULL));
}

static inline void sandbox_tear_down(Sandbox *box, gconstpointer unused)
{
    g_autoptr(GError) error = NULL;
    gboolean removed = fs_remove_tree(box->top, &error);
    g_assert_no_error(error);
    g_assert_true(removed);
    g_string_chunk_free(box->paths);
    g_free(box->folder);
    g_free(box->top);
}

#define add_test(name, function)                                                                   \
    g_test_add(name, Sandbox, NULL, sandbox_set_up, function, sandbox_tear_down)

/* The sandbox owns the result. */
static inline const char *at(Sandbox *box, const char *name)
{
    g_autofree char *path = g_strconcat(box->folder, "/", name, NULL);
    return g_string_chunk_insert(box->paths, path);
}

static inline const char *put(Sandbox *box, const char *name, const char *text)
{
    const char *path = at(box, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_true(fs_make_folders(folder, NULL));
    g_assert_true(fs_save(path, text, strlen(text), FS_SAVE_NO_FLUSH, NULL));
    return path;
}

static inline void assert_holds(const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = fs_read_all(path, 65536, NULL);
    g_assert_nonnull(bytes);
    g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, text);
}

/* `names` are joined by spaces. */
static inline void assert_lists(const char *folder, const char *names)
{
    g_auto(GStrv) found = fs_list(folder, NULL);
    g_assert_nonnull(found);
    g_autofree char *joined = g_strjoinv(" ", found);
    g_assert_cmpstr(joined, ==, names);
}

/* `call` passes `&error`, and gives FALSE or NULL. */
#define assert_fails(code, call)                                                                   \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(GError) error = NULL;                                                            \
        g_assert_true(!(call));                                                                    \
        g_assert_error(error, FAIL_DOMAIN, code);                                                  \
    }                                                                                              \
    G_STMT_END

static inline gboolean on_windows(void)
{
    return g_str_has_prefix(system_platform(), "windows");
}
