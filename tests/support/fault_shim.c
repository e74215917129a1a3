/*
 * An LD_PRELOAD library that numbers a program's file operations, and makes the Nth go wrong. It
 * keeps fault hooks out of the product. faults.py sets its variables:
 *
 *   FAULT_ROOT      only operations under this folder count
 *   FAULT_MATCH     and only those whose line in the log has this text
 *   FAULT_READS     operations that change nothing count too
 *   FAULT_AT        the first that goes wrong, from 1
 *   FAULT_TIMES     how many go wrong; unset for all the rest
 *   FAULT_ACTION    "kill", "stop" (SIGSTOP, and then it goes ahead), or an errno number
 *   FAULT_LOG       gets a line for each: its name and paths
 *   FAULT_NO_FLUSH  every flush does nothing
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The definition that this library hides. */
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

typedef enum {
    READS,
    CHANGES,
} Effect;

static long setting(const char *name, long fallback)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : fallback;
}

static void write_log(const char *line)
{
    const char *path = getenv("FAULT_LOG");
    int fd = path ? REAL(open64)(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (fd >= 0 && (write(fd, line, strlen(line)) < 0 || close(fd) != 0))
        abort();
}

/* TRUE, with errno set, when the operation is to fail. */
static bool fails(Effect effect, const char *name, const char *path, const char *other)
{
    static atomic_long count;
    const char *root = getenv("FAULT_ROOT");
    if (!root || strncmp(path, root, strlen(root)) != 0 ||
        (effect == READS && !getenv("FAULT_READS")))
        return false;
    char line[3 * PATH_MAX];
    const char *match = getenv("FAULT_MATCH");
    if (snprintf(line, sizeof line, "%s\t%s\t%s\n", name, path, other) < 0 ||
        (match && !strstr(line, match)))
        return false;
    write_log(line);

    long since = ++count - setting("FAULT_AT", LONG_MAX);
    const char *action = getenv("FAULT_ACTION");
    if (!action || since < 0 || since >= setting("FAULT_TIMES", LONG_MAX))
        return false;
    if (strcmp(action, "kill") == 0 || strcmp(action, "stop") == 0)
        return raise(strcmp(action, "kill") == 0 ? SIGKILL : SIGSTOP) != 0;
    errno = (int)setting("FAULT_ACTION", EIO);
    return true;
}

static bool fails_on_fd(Effect effect, const char *name, int fd)
{
    char entry[40];
    char path[PATH_MAX] = "";
    return snprintf(entry, sizeof entry, "/proc/self/fd/%d", fd) > 0 &&
           readlink(entry, path, sizeof path - 1) > 0 && fails(effect, name, path, "");
}

int open64(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the va_start above */
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    bool creates = flags & (O_CREAT | O_TRUNC);
    return fails(creates ? CHANGES : READS, creates ? "create" : "open", path, "")
               ? -1
               : REAL(open64)(path, flags, mode);
}

/* A long first write comes up short, so that a fault can also leave half a file. */
ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    size_t part = size > 4096 && offset == 0 ? size / 2 : size;
    return fails_on_fd(CHANGES, "write", fd) ? -1 : REAL(pwrite64)(fd, data, part, offset);
}

int ftruncate64(int fd, off64_t size)
{
    return fails_on_fd(CHANGES, "truncate", fd) ? -1 : REAL(ftruncate64)(fd, size);
}

int fsync(int fd)
{
    return fails_on_fd(CHANGES, "flush", fd) ? -1 : getenv("FAULT_NO_FLUSH") ? 0 : REAL(fsync)(fd);
}

int syncfs(int fd)
{
    return fails_on_fd(CHANGES, "flush", fd) ? -1 : getenv("FAULT_NO_FLUSH") ? 0 : REAL(syncfs)(fd);
}

int sync_file_range(int fd, off64_t offset, off64_t size, unsigned flags)
{
    return getenv("FAULT_NO_FLUSH") ? 0 : REAL(sync_file_range)(fd, offset, size, flags);
}

int rename(const char *from, const char *to)
{
    return fails(CHANGES, "rename", from, to) ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_fd, const char *from, int to_fd, const char *to, unsigned flags)
{
    return fails(CHANGES, "rename", from, to) ? -1
                                              : REAL(renameat2)(from_fd, from, to_fd, to, flags);
}

int mkdir(const char *path, mode_t mode)
{
    return fails(CHANGES, "mkdir", path, "") ? -1 : REAL(mkdir)(path, mode);
}

int remove(const char *path)
{
    return fails(CHANGES, "remove", path, "") ? -1 : REAL(remove)(path);
}

int symlink(const char *target, const char *path)
{
    return fails(CHANGES, "link", path, target) ? -1 : REAL(symlink)(target, path);
}

int chmod(const char *path, mode_t mode)
{
    return fails(CHANGES, "chmod", path, "") ? -1 : REAL(chmod)(path, mode);
}

int utimensat(int fd, const char *path, const struct timespec times[2], int flags)
{
    return fails(CHANGES, "touch", path, "") ? -1 : REAL(utimensat)(fd, path, times, flags);
}

ssize_t pread64(int fd, void *buffer, size_t size, off64_t offset)
{
    return fails_on_fd(READS, "read", fd) ? -1 : REAL(pread64)(fd, buffer, size, offset);
}

int lstat64(const char *path, struct stat64 *status)
{
    return fails(READS, "stat", path, "") ? -1 : REAL(lstat64)(path, status);
}

DIR *opendir(const char *path)
{
    return fails(READS, "list", path, "") ? NULL : REAL(opendir)(path);
}
