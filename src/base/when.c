#include "base/when.h"

#include "base/fail.h"

#include <string.h>

#define SECONDS_A_DAY 86400

typedef struct {
    gint64 days_ahead;
    gboolean has_name; /* the day is "today" or "tomorrow", and no date */
    UnitsText day, clock;
} SpokenTime;

static gint64 day_number(GDateTime *time)
{
    gint64 offset = g_date_time_get_utc_offset(time) / G_TIME_SPAN_SECOND;
    return (g_date_time_to_unix(time) + offset + SECONDS_A_DAY) / SECONDS_A_DAY;
}

static SpokenTime speak(gint64 unix_time, gint64 now)
{
    g_autoptr(GDateTime) time = units_local_time(unix_time);
    g_autoptr(GDateTime) today = units_local_time(now);
    SpokenTime spoken = {
        .days_ahead = day_number(time) - day_number(today),
        .day = units_date(unix_time),
        .clock = units_print("%02d:%02d", g_date_time_get_hour(time), g_date_time_get_minute(time)),
    };
    spoken.has_name = spoken.days_ahead == 0 || spoken.days_ahead == 1;
    /* In December, "2 January" is plain enough. */
    gboolean near = spoken.days_ahead > 0 && spoken.days_ahead < 60;
    if (spoken.has_name)
        spoken.day = units_print("%s", spoken.days_ahead ? _("tomorrow") : _("today"));
    else if (near || g_date_time_get_year(time) == g_date_time_get_year(today))
        *strrchr(spoken.day.text, ' ') = '\0';
    return spoken;
}

UnitsText when_at(gint64 time, gint64 now)
{
    SpokenTime at = speak(time, now);
    if (at.has_name)
        /* Translators: "today at 05:55". */
        return units_print(_("%s at %s"), at.day.text, at.clock.text);
    /* Translators: "on 29 December at 05:55". */
    return units_print(_("on %s at %s"), at.day.text, at.clock.text);
}

UnitsText when_until(gint64 end, gint64 now)
{
    SpokenTime until = speak(end, now);
    if (until.days_ahead == 0)
        /* Translators: "until 07:55". */
        return units_print(_("until %s"), until.clock.text);
    /* Translators: "until tomorrow, 07:55", or "until 29 December, 07:55". */
    return units_print(_("until %s, %s"), until.day.text, until.clock.text);
}

UnitsText when_span(gint64 start, gint64 end, gint64 now)
{
    SpokenTime from = speak(start, now), to = speak(end, now);
    /* People count a midnight that ends a span to the evening before it. */
    if (from.days_ahead == speak(end - 1, now).days_ahead && end - start < SECONDS_A_DAY)
        /* Translators: a day and two times: "today, 05:55–07:55". */
        return units_print(_("%s, %s–%s"), from.day.text, from.clock.text, to.clock.text);
    /* Translators: a day and a time, twice: "from today, 23:00 to 2 May, 02:00". */
    return units_print(_("from %s, %s to %s, %s"), from.day.text, from.clock.text, to.day.text,
                       to.clock.text);
}

gint64 when_midnight(gint64 now)
{
    g_autoptr(GDateTime) today = units_local_time(now);
    g_autoptr(GDateTime) next = g_date_time_add_days(today, 1);
    g_autoptr(GDateTime) midnight =
        g_date_time_new_local(g_date_time_get_year(next), g_date_time_get_month(next),
                              g_date_time_get_day_of_month(next), 0, 0, 0);
    return g_date_time_to_unix(midnight);
}
