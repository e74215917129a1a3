/*
 * The lines of an INI file as people type them. GKeyFile would do neither for its strictness about
 * case and spaces nor for its silence about line numbers.
 */
#pragma once

#include "base/fail.h"

#define INI_MAX_LINES 10000
#define INI_MAX_NAME_BYTES 200

typedef struct {
    guint number;   /* from 1 */
    char *section;  /* lower case; "" before the first */
    char *key;      /* lower case, with "_" for spaces and dashes; NULL on a section's own line */
    char *spelling; /* the key, or on its own line the section, as it was typed */
    char *language; /* of "key[ru]", lower case and without a region; else NULL */
    char *value;    /* trimmed */
} IniLine;

/* IniLine for each line but blanks and comments, from UTF-8 with "\n" ends. */
GPtrArray *ini_parse(const char *text, const char *path, GError **error);

/* A value without the comment at its end, which is "#" or ";" between two spaces. */
char *ini_uncommented(const char *value);
/* A value without the double quotes that enclose all of it. */
char *ini_unquoted(const char *value);
/* Whether the value is a word for true or for false. An empty one is false. */
gboolean ini_read_flag(const char *value, gboolean *flag);

/* FAIL_USAGE, with the path and line number before the message. Gives FALSE. */
gboolean ini_fail(GError **error, const char *path, guint line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
