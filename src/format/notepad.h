/* Text files as people's editors save them. */
#pragma once

#include "base/fail.h"

/*
 * UTF-8 with "\n" line ends, from UTF-8 or UTF-16 (with or without a byte order mark) or from the
 * Windows-1251 that Russian Notepad calls "ANSI". FAIL_USAGE, naming `path`, for anything else.
 */
char *notepad_decode(GBytes *bytes, const char *path, GError **error);
