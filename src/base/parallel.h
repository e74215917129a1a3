/* Numbered jobs on several threads. */
#pragma once

#include "base/progress.h"

/* `worker` is below the thread count and no two running jobs share it, so it can index buffers. */
typedef gboolean (*ParallelJob)(gpointer user, gsize index, guint worker, GError **error);

/* Threads for work that the CPU bounds. Capped, as each has buffers of its own. */
guint parallel_cores(void);

/*
 * Starts jobs 0 to count - 1 in order, the caller's thread among the workers. After the first
 * failure or a cancel no job starts; the running ones end, and that first error is returned.
 */
MUST_CHECK gboolean parallel_run(gsize count, guint threads, ParallelJob job, gpointer user,
                                 Progress *progress, GError **error);
