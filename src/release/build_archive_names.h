/* The names in an archive, whatever wrote it and whatever our own locale is. */
#pragma once

#include "base/fail.h"

/* What libarchive is told to take a zip's names for, when they lack the UTF-8 flag. */
#define ZIP_CODE_PAGE "CP866"

/*
 * A new UTF-8 string from libarchive's two forms of a name, either of which may be NULL. Decided
 * name by name: Russian Windows writes CP866 and macOS writes UTF-8, and neither says so.
 */
char *archive_name_decode(const char *raw, const char *utf8, gboolean is_zip);

/*
 * A name as a path inside the build, with "/" for backslashes and no empty or "." parts; "" for the
 * top itself. FAIL_USAGE for one that is absolute, climbs out, or cannot be made on this system.
 */
char *archive_name_to_path(const char *name, GError **error);
