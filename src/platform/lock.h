/* An exclusive lock between processes. It ends with its holder, and no child inherits it. */
#pragma once

#include "base/fail.h"

typedef struct Lock Lock;

/*
 * Makes the file when absent. FAIL_BUSY at once when it is held, even by this process. The holder
 * may remove the file.
 */
Lock *lock_take(const char *path, GError **error);
/* The same, but waits that long for the holder to let go. */
Lock *lock_take_within(const char *path, gint64 milliseconds, GError **error);
/* Makes no file. It may take the lock for a moment to find out. */
gboolean lock_is_held(const char *path);
void lock_release(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_release)
