/* One wording for each thing that can go wrong with a path, on every system. Private. */
#pragma once

#include "base/fail.h"

typedef enum {
    ACT_READ,
    ACT_WRITE,
    ACT_MOVE,
    ACT_REMOVE,
    ACT_START,
} Act;

/* A system's error numbers, sorted by what the user can do about them. */
typedef enum {
    CAUSE_MISSING,
    CAUSE_FULL,
    CAUSE_DENIED,
    CAUSE_READ_ONLY,
    CAUSE_HELD,
    CAUSE_IN_THE_WAY,
    CAUSE_NOT_EMPTY,
    CAUSE_NOT_A_FILE,
    CAUSE_BAD_NAME,
    CAUSE_TOO_LARGE,
    CAUSE_NO_LINKS,
    CAUSE_OTHER_VOLUME,
    CAUSE_NOT_A_PROGRAM,
    CAUSE_NEEDS_ADMINISTRATOR,
    CAUSE_ANTIVIRUS,
    CAUSE_LOCKED,
} Cause;

/* Both give FALSE. The second is for a number that has no Cause, with the system's words for it. */
gboolean fail_path(GError **error, Act act, const char *path, Cause cause);
gboolean fail_path_oddly(GError **error, Act act, const char *path, const char *detail);
/* The user, or the system's policy, has said no to running a program as administrator. */
gboolean fail_elevation_refused(GError **error);

/* How long we have waited for a file that another program holds. Start it zeroed. */
typedef struct {
    gint64 waited; /* milliseconds */
} FileRetry;

/* Sleeps before the next try; FALSE when it is time to give up. */
gboolean file_retry_wait(FileRetry *retry);
