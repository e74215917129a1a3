/*
 * A background run has the game's folder only while nobody else wants it. It holds its turn, a
 * lock of its own; whoever needs the folder asks it to stop, and waits for that lock.
 * `folder` is the game's state folder, which holds both the lock and the request.
 */
#pragma once

#include "base/progress.h"
#include "platform/lock.h"

/* NULL when another background run has the turn. */
Lock *turn_take(const char *folder);
/* For the run: whether someone has asked it to stop. */
gboolean turn_is_over(const char *folder);
/*
 * For everyone else. What the run has downloaded is kept. TRUE if there was a run. Gives up after
 * half a minute or at a cancel, and the folder is then busy.
 */
gboolean turn_ask_for(const char *folder, Progress *progress);
