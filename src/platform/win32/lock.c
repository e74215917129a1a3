#include "platform/lock.h"

#include "platform/win32/api.h"

struct Lock {
    Handle handle;
};

/* Far past the file's end, since a lock on its bytes would stop a backup program's reading. */
static OVERLAPPED locked_place(void)
{
    return (OVERLAPPED){.OffsetHigh = 1};
}

Lock *lock_take(const char *path, GError **error)
{
    g_auto(Handle) handle = NULL;
    DWORD number =
        handle_open_patiently(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, NULL, &handle);
    if (number != ERROR_SUCCESS) {
        fail_windows(error, ACT_WRITE, path, number);
        return NULL;
    }
    OVERLAPPED place = locked_place();
    if (LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)) {
        Lock *lock = g_new(Lock, 1);
        lock->handle = g_steal_pointer(&handle);
        return lock;
    }
    number = GetLastError();
    if (number == ERROR_LOCK_VIOLATION)
        fail_path(error, ACT_WRITE, path, CAUSE_LOCKED);
    else
        fail_windows(error, ACT_WRITE, path, number);
    return NULL;
}

void lock_release(Lock *lock)
{
    if (!lock)
        return;
    /* After a mere close, Windows drops the lock when it gets round to it. */
    OVERLAPPED place = locked_place();
    UnlockFileEx(lock->handle, 0, 1, 0, &place);
    handle_clear(&lock->handle);
    g_free(lock);
}
