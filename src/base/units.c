#include "base/units.h"

#include "base/fail.h"

#include <string.h>

#define LAST_SECOND G_GINT64_CONSTANT(253402128000) /* GDateTime ends with the year 9999 */

UnitsText units_print(const char *format, ...)
{
    UnitsText result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

UnitsText units_size(guint64 bytes)
{
    static const char *const units[] = {N_("kB"), N_("MB"), N_("GB"), N_("TB")};
    if (bytes < 1000)
        return units_print(_("%u B"), (guint)bytes);

    gsize unit = 0;
    double amount = (double)bytes / 1000;
    for (; amount >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1000;
    if (amount >= 99.95)
        return units_print("%u %s", (guint)(amount + 0.5), _(units[unit]));
    guint tenths = (guint)(amount * 10 + 0.5);
    /* Translators: a size with one decimal place and its unit, as in "7.7 MB". */
    return units_print(_("%u.%u %s"), tenths / 10, tenths % 10, _(units[unit]));
}

UnitsText units_speed(double per_second)
{
    return units_print(_("%s/s"), units_size((guint64)per_second).text);
}

UnitsText units_duration(gint64 seconds)
{
    guint whole = (guint)CLAMP(seconds, 0, G_MAXINT32);
    guint minutes = (whole + 30) / 60;
    if (whole < 60)
        return units_print(_("%u s"), whole);
    if (minutes < 60)
        return units_print(_("%u min"), minutes);
    if (minutes < 48 * 60)
        return units_print(_("%u h %u min"), minutes / 60, minutes % 60);
    guint days = (minutes / 60 + 12) / 24;
    return units_print(P_("%u day", "%u days", days), days);
}

GDateTime *units_local_time(gint64 unix_time)
{
    return g_date_time_new_from_unix_local(CLAMP(unix_time, 0, LAST_SECOND));
}

UnitsText units_date(gint64 unix_time)
{
    static const char *const months[] = {
        /* Translators: months as they stand after the day, as in "25 January 2026". */
        N_("January"),   N_("February"), N_("March"),    N_("April"),
        N_("May"),       N_("June"),     N_("July"),     N_("August"),
        N_("September"), N_("October"),  N_("November"), N_("December"),
    };
    g_autoptr(GDateTime) time = units_local_time(unix_time);
    return units_print("%d %s %d", g_date_time_get_day_of_month(time),
                       _(months[g_date_time_get_month(time) - 1]), g_date_time_get_year(time));
}

UnitsText units_moment(gint64 unix_time)
{
    g_autoptr(GDateTime) time = units_local_time(unix_time);
    return units_print("%s, %02d:%02d", units_date(unix_time).text, g_date_time_get_hour(time),
                       g_date_time_get_minute(time));
}

UnitsText units_iso(gint64 unix_time)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(CLAMP(unix_time, 0, LAST_SECOND));
    g_autofree char *text = g_date_time_format(time, "%Y-%m-%dT%H:%M:%SZ");
    return units_print("%s", text);
}

gboolean units_parse_size(const char *text, guint64 *bytes)
{
    static const char factors[] = "kmgt";
    char *rest = NULL;
    double amount = g_ascii_strtod(text, &rest);
    if (!g_ascii_isdigit(*text) || strspn(text, "0123456789.") != (gsize)(rest - text))
        return FALSE;
    rest += strspn(rest, " ");
    const char *factor = *rest ? strchr(factors, g_ascii_tolower(*rest)) : NULL;
    if (factor) {
        for (const char *step = factors; step <= factor; step++)
            amount *= 1000;
        rest++;
    }
    if ((*rest && g_ascii_strcasecmp(rest, "b") != 0) || amount > 1e18)
        return FALSE;
    *bytes = (guint64)(amount + 0.5);
    return TRUE;
}
