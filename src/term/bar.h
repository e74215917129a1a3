/* A progress snapshot as one line of text. */
#pragma once

#include "base/progress.h"

/* With a bar where there is room; at most `width` columns. */
char *bar_for_terminal(const ProgressSnapshot *snapshot, guint width);
/* Words alone, for a log. */
char *bar_for_log(const ProgressSnapshot *snapshot);
