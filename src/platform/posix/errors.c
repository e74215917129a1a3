#include "platform/posix/errors.h"

#include <errno.h>

static const struct {
    int number;
    Cause cause;
} causes[] = {
    {ENOENT, CAUSE_MISSING},
    {ENOSPC, CAUSE_FULL},
    {EDQUOT, CAUSE_FULL},
    {EACCES, CAUSE_DENIED},
    {EPERM, CAUSE_DENIED},
    {EROFS, CAUSE_READ_ONLY},
    {EBUSY, CAUSE_HELD},
    {ETXTBSY, CAUSE_HELD},
    {EEXIST, CAUSE_IN_THE_WAY},
    {ENOTDIR, CAUSE_IN_THE_WAY},
    {ENOTEMPTY, CAUSE_NOT_EMPTY},
    {EISDIR, CAUSE_NOT_A_FILE},
    {ELOOP, CAUSE_NOT_A_FILE},
    {ENXIO, CAUSE_NOT_A_FILE},
    {ENAMETOOLONG, CAUSE_BAD_NAME},
    {EILSEQ, CAUSE_BAD_NAME},
    {EFBIG, CAUSE_TOO_LARGE},
    {EXDEV, CAUSE_OTHER_VOLUME},
    {ENOEXEC, CAUSE_NOT_A_PROGRAM},
};

gboolean fail_errno(GError **error, Act act, const char *path, int number)
{
    /* A file where a folder should be blocks a writer; to a reader the path is just not there. */
    if (number == ENOTDIR && (act == ACT_READ || act == ACT_START))
        number = ENOENT;
    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++)
        if (causes[i].number == number)
            return fail_path(error, act, path, causes[i].cause);
    return fail_path_oddly(error, act, path, g_strerror(number));
}
