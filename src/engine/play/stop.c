#include "engine/play/stop.h"

#include "base/relpath.h"
#include "engine/launcher_private.h"
#include "platform/fs.h"
#include "platform/running.h"

#include <string.h>

#define GRACE_MS 3000
#define ROUNDS 3 /* a start script or a crash handler may start something as the game ends */

/* Half an installation does more harm than a whole one, so a prerequisite's is left to end. */
static gboolean is_installer(const Manifest *manifest, const char *path)
{
    return manifest_is_program(manifest, path) && !g_strv_contains(manifest->executables, path);
}

static gboolean is_the_games(const Manifest *manifest, const char *dir, const char *program)
{
    g_autofree char *top = fs_resolve(dir);
    if (strlen(program) <= strlen(top))
        return FALSE;
    g_autofree char *path = relpath_fold(program + strlen(top) + 1);
    g_strdelimit(path, G_DIR_SEPARATOR_S, '/');
    for (guint i = 0; i < manifest->count; i++) {
        g_autofree char *shipped = relpath_fold(manifest->entries[i].path);
        if (g_str_equal(shipped, path))
            return !is_installer(manifest, manifest->entries[i].path);
    }
    return FALSE;
}

static void add_id(GArray *ids, guint id)
{
    for (guint i = 0; i < ids->len; i++)
        if (g_array_index(ids, guint, i) == id)
            return;
    g_array_append_val(ids, id);
}

static void add_running(GArray *ids, const Manifest *manifest, const char *dir, const char *under)
{
    g_autofree char *path = g_build_filename(dir, under, NULL);
    g_autoptr(GArray) running = process_list_running(path);
    for (guint i = 0; i < running->len; i++) {
        const RunningProgram *program = &g_array_index(running, RunningProgram, i);
        if (is_the_games(manifest, dir, program->path))
            add_id(ids, program->id);
    }
}

gboolean launcher_stop_game(Launcher *launcher, const GArray *children, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, NULL, NULL);
    g_autoptr(Manifest) manifest = install ? install_require_manifest(install, NULL) : NULL;
    g_autofree char *dir = launcher_dir(launcher);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_vals(ids, children->data, children->len);
    for (int round = 0; round < ROUNDS; round++) {
        if (manifest)
            add_running(ids, manifest, dir, NULL);
        /* Asked for by name, the game is also found when it is what started us. */
        for (gsize i = 0; manifest && manifest->executables[i]; i++)
            add_running(ids, manifest, dir, manifest->executables[i]);
        if (ids->len == 0)
            break;
        g_info("stopping %u of the game's processes", ids->len);
        process_stop(ids, round == 0 ? GRACE_MS : 0);
        g_array_set_size(ids, 0);
    }
    g_autofree char *left = process_find_running(dir);
    return !left || fail(error, FAIL_BUSY,
                         _("“%s” is still running from the game's folder. Close it, or end it in "
                           "the task manager."),
                         left);
}
