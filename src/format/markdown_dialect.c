#include "format/markdown_dialect.h"

#include <string.h>

/* What stands before a line's own text in a quote or a list. */
#define MARGIN " \t>"

static gboolean is_blank(const char *line)
{
    return !line[strspn(line, MARGIN "\r")];
}

static gboolean is_table_rule(const char *line)
{
    const char *text = line + strspn(line, MARGIN);
    return !text[strspn(text, "|-: \t\r")] && strchr(text, '|') && strchr(text, '-') &&
           !g_str_has_prefix(text, "- ");
}

/* `fence` is the character of the code block that is open, or 0. */
static char fence_after(const char *line, char fence)
{
    const char *text = line + strspn(line, MARGIN);
    gboolean is_fence = g_str_has_prefix(text, "~~~") ||
                        (g_str_has_prefix(text, "```") && !strchr(text + strspn(text, "`"), '`'));
    if (!is_fence || (fence && fence != *text))
        return fence;
    return fence ? '\0' : *text;
}

/* One tilde strikes out up to the next, if neither has a space on its inner side. */
static void append_line(GString *out, const char *line)
{
    const char *rest = line;
    for (const char *at = strchr(line, '~'); at; at = strchr(at, '~')) {
        gsize run = strspn(at, "~");
        const char *next = strchr(at + run, '~');
        if (run > 1 || (at > line && at[-1] == '\\')) {
            at += run;
        } else if (next && next[1] != '~' && !g_ascii_isspace(at[1]) &&
                   !g_ascii_isspace(next[-1]) && !g_ascii_isdigit(next[1])) {
            at = next + 1;
        } else {
            g_string_append_len(out, rest, at - rest);
            g_string_append(out, MARKDOWN_PLAIN_TILDE);
            rest = ++at;
        }
    }
    g_string_append_printf(out, "%s\n", rest);
}

static void append_rule(GString *out, const char *line)
{
    for (; *line; line++)
        g_string_append_len(out, *line == '-' ? "---" : line,
                            *line == '-' && line[1] != '-' ? 3 : 1);
}

char *markdown_dialect_adapt(const char *source, gsize size)
{
    g_autofree char *valid = g_utf8_make_valid(source, (gssize)size);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    GString *out = g_string_sized_new(size);
    char fence = 0;
    gboolean in_table = FALSE;
    for (guint i = 0; lines[i]; i++) {
        fence = fence_after(lines[i], fence);
        in_table &= !is_blank(lines[i]);
        if (fence || in_table || !lines[i + 1] || !strchr(lines[i], '|') ||
            !is_table_rule(lines[i + 1])) {
            append_line(out, lines[i]);
            continue;
        }
        in_table = TRUE;
        if (i > 0 && !is_blank(lines[i - 1]))
            g_string_append_printf(out, "%.*s\n", (int)strspn(lines[i], MARGIN), lines[i]);
        append_line(out, lines[i]);
        append_rule(out, lines[++i]);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}
