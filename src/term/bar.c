#include "term/bar.h"

#include "base/units.h"
#include "term/text.h"

#define BAR_COLUMNS 20
#define WIDTH_FOR_BAR 72 /* a narrower terminal has no room for it beside the figures */

static char *retry_text(const ProgressSnapshot *snapshot)
{
    if (snapshot->retry_in == 0)
        return g_strdup(_("No connection. Trying again…"));
    return g_strdup_printf(_("No connection. Trying again in %s."),
                           units_duration(snapshot->retry_in).text);
}

static guint share_done(const ProgressSnapshot *snapshot, guint whole)
{
    return (guint)((double)snapshot->done / (double)snapshot->total * whole);
}

static void append_amount(GString *line, const ProgressSnapshot *snapshot)
{
    if (!snapshot->total && !snapshot->done)
        return;
    g_string_append(line, "  ");
    if (snapshot->total)
        g_string_append_printf(line, _("%s of %s"), units_size(snapshot->done).text,
                               units_size(snapshot->total).text);
    else
        g_string_append(line, units_size(snapshot->done).text);
}

static void append_pace(GString *line, const ProgressSnapshot *snapshot)
{
    if (snapshot->speed >= 1)
        g_string_append_printf(line, "  %s", units_speed(snapshot->speed).text);
    if (snapshot->seconds_left > 0) {
        g_string_append(line, "  ");
        g_string_append_printf(line, _("%s left"), units_duration(snapshot->seconds_left).text);
    }
}

static GString *start_line(const ProgressSnapshot *snapshot, guint bar_columns)
{
    GString *line = g_string_new(phase_title(snapshot->phase));
    if (!snapshot->total)
        return g_string_append(line, "…");
    g_string_append_c(line, ' ');
    for (guint i = 0; i < bar_columns; i++)
        g_string_append(line, i < share_done(snapshot, bar_columns) ? "█" : "░");
    g_string_append_printf(line, "%s%u%%", bar_columns ? " " : "", share_done(snapshot, 100));
    return line;
}

char *bar_for_terminal(const ProgressSnapshot *snapshot, guint width)
{
    GString *line = NULL;
    if (snapshot->retry_in >= 0) {
        g_autofree char *text = retry_text(snapshot);
        line = g_string_new(text);
    } else {
        line = start_line(snapshot, width >= WIDTH_FOR_BAR ? BAR_COLUMNS : 0);
        append_pace(line, snapshot);
        gsize without_amount = line->len;
        append_amount(line, snapshot);
        if (text_width(line->str) > width)
            g_string_truncate(line, without_amount);
    }
    text_clip(line, width);
    return g_string_free(line, FALSE);
}

char *bar_for_log(const ProgressSnapshot *snapshot)
{
    GString *line = start_line(snapshot, 0);
    append_amount(line, snapshot);
    append_pace(line, snapshot);
    return g_string_free(line, FALSE);
}
