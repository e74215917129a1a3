#include "platform/lock.h"

#include "platform/fs.h"

#define STEP_MICROSECONDS 1000

Lock *lock_take_within(const char *path, gint64 milliseconds, GError **error)
{
    gint64 end = g_get_monotonic_time() + milliseconds * 1000;
    for (;;) {
        g_autoptr(GError) cause = NULL;
        Lock *lock = lock_take(path, &cause);
        if (lock)
            return lock;
        if (!fail_is(cause, FAIL_BUSY) || g_get_monotonic_time() >= end) {
            fail_with(error, &cause);
            return NULL;
        }
        g_usleep(STEP_MICROSECONDS);
    }
}

gboolean lock_is_held(const char *path)
{
    g_autoptr(GError) cause = NULL;
    if (fs_type(path) != FS_ABSENT)
        lock_release(lock_take(path, &cause));
    return fail_is(cause, FAIL_BUSY);
}
