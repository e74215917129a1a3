/*
 * Takes a journal's steps, and settles a journal that was left: it is undone before its commit
 * point and finished after it. Both need the folder's lock. Private.
 */
#pragma once

#include "install/commit/journal.h"

/*
 * The slots and the prepared state must be durable. On failure the commit has been undone, unless
 * journal_is_pending: the disk then refused that too, or failed after the commit point.
 */
MUST_CHECK gboolean transaction_run(const char *dir, Journal *journal, Progress *progress,
                                    GError **error);
/* Does nothing when nothing was left. On failure the journal stays, and can be settled later. */
MUST_CHECK gboolean transaction_settle(const char *dir, Progress *progress, GError **error);

/* FAIL_BUSY, naming the program, when one runs from this folder or is this executable. */
MUST_CHECK gboolean folder_require_idle(const char *path, GError **error);
/* Sets that error, and gives FALSE. */
gboolean fail_game_running(const char *program, GError **error);
