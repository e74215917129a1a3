/*
 * Sizes, durations and moments, as people read them in the current language. None of it needs a
 * generated locale.
 */
#pragma once

#include <glib.h>

/* Returned by value, so that `units_size(bytes).text` can stand in an argument list. */
typedef struct {
    char text[80];
} UnitsText;

UnitsText units_size(guint64 bytes);      /* "7.7 MB", in powers of 1000 */
UnitsText units_speed(double per_second); /* "7.7 MB/s" */
UnitsText units_duration(gint64 seconds); /* "45 s", "12 min", "1 h 5 min" */
UnitsText units_moment(gint64 unix_time); /* "25 December 2026, 18:00", in local time */
UnitsText units_date(gint64 unix_time);   /* "25 December 2026" */
UnitsText units_iso(gint64 unix_time);    /* "2026-12-25T18:00:00Z", for documents and scripts */

UnitsText units_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Never NULL: a time outside the calendar gives its nearest end. */
GDateTime *units_local_time(gint64 unix_time);

/* Takes "500000", "500k", "1.5M" or "2 GB"; the factors are powers of 1000. */
gboolean units_parse_size(const char *text, guint64 *bytes);
