#include "engine/background/turn.h"

#include "platform/fs.h"

#define LOCK_NAME "background.lock"
#define STOP_NAME "background.stop"
#define PATIENCE_MS 30000
#define STEP_MS 50

Lock *turn_take(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);
    g_autofree char *stop = g_build_filename(folder, STOP_NAME, NULL);
    g_autoptr(Lock) lock = fs_make_folders(folder, NULL) ? lock_take(path, NULL) : NULL;
    return lock && fs_remove(stop, NULL) ? g_steal_pointer(&lock) : NULL;
}

gboolean turn_is_over(const char *folder)
{
    g_autofree char *stop = g_build_filename(folder, STOP_NAME, NULL);
    return fs_type(stop) != FS_ABSENT;
}

gboolean turn_ask_for(const char *folder, Progress *progress)
{
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);
    g_autofree char *stop = g_build_filename(folder, STOP_NAME, NULL);
    int waited = 0;
    /* Asks at each step, as a run that is just starting clears the request. */
    while (lock_is_held(path) && waited < PATIENCE_MS) {
        waited += STEP_MS;
        if (!turn_is_over(folder) && !fs_save(stop, "", 0, FS_SAVE_NO_FLUSH, NULL))
            g_info("background: the run could not be asked to stop");
        if (!progress_sleep(progress, STEP_MS, NULL))
            break;
    }
    return waited > 0;
}
