/*
 * Times as people say them, in local time and the current language. `now` decides what is today,
 * so a text is right only until when_midnight. For logs and scripts, see base/units.h.
 */
#pragma once

#include "base/units.h"

/* "today at 05:55", "on 29 December at 05:55" */
UnitsText when_at(gint64 time, gint64 now);
/* "until 07:55", "until tomorrow, 07:55" */
UnitsText when_until(gint64 end, gint64 now);
/* "today, 05:55–07:55", "from today, 23:00 to tomorrow, 02:00" */
UnitsText when_span(gint64 start, gint64 end, gint64 now);
/* The Unix time at which the next day begins. */
gint64 when_midnight(gint64 now);
