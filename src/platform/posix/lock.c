#include "platform/lock.h"

#include "platform/posix/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Lock {
    int fd;
};

/* The last holder may have removed the file between our open and our lock. */
static gboolean is_still_at(int fd, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(fd, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

Lock *lock_take(const char *path, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    if (fd < 0) {
        fail_errno(error, ACT_WRITE, path, errno);
        return NULL;
    }
    int number = flock(fd, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (number == 0 && is_still_at(fd, path)) {
        Lock *lock = g_new(Lock, 1);
        lock->fd = fd;
        return lock;
    }
    close(fd);
    if (number == 0 || number == EWOULDBLOCK)
        fail_path(error, ACT_WRITE, path, CAUSE_LOCKED);
    else
        fail_errno(error, ACT_WRITE, path, number);
    return NULL;
}

void lock_release(Lock *lock)
{
    if (!lock)
        return;
    /* Closing is not enough while another thread's child is between fork and exec. */
    flock(lock->fd, LOCK_UN);
    close(lock->fd);
    g_free(lock);
}
