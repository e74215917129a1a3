#include "format/ini.h"

#include <string.h>

gboolean ini_fail(GError **error, const char *path, guint line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, FAIL_USAGE, _("%s, line %u: %s"), path, line, message);
}

gboolean ini_read_flag(const char *value, gboolean *flag)
{
    g_autofree char *lower = g_utf8_strdown(value, -1);
    *flag = g_strv_contains((const char *[]){"true", "yes", "on", "1", "да", NULL}, lower);
    return *flag ||
           g_strv_contains((const char *[]){"false", "no", "off", "0", "нет", "", NULL}, lower);
}

static void ini_line_free(gpointer data)
{
    IniLine *line = data;
    g_free(line->section);
    g_free(line->key);
    g_free(line->spelling);
    g_free(line->language);
    g_free(line->value);
    g_free(line);
}

/* Text pasted from a chat or a web page brings no-break and zero-width spaces with it. */
static gboolean is_blank(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || character == 0x200b;
}

static char *trimmed(const char *start, const char *end)
{
    while (start < end && is_blank(start))
        start = g_utf8_next_char(start);
    while (start < end && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return g_strndup(start, (gsize)(end - start));
}

static char *name_between(const char *start, const char *end)
{
    g_autofree char *name = trimmed(start, end);
    return g_strdelimit(g_ascii_strdown(name, -1), " -", '_');
}

static gboolean is_comment(const char *text)
{
    return !*text || *text == '#' || *text == ';';
}

static gboolean read_section(IniLine *line, const char *text)
{
    const char *close = strchr(text, ']');
    if (!close || close - text > INI_MAX_NAME_BYTES)
        return FALSE;
    g_free(line->section);
    line->section = name_between(text + 1, close);
    line->spelling = trimmed(text + 1, close);
    g_autofree char *rest = trimmed(close + 1, close + strlen(close));
    return *line->section && is_comment(rest);
}

static gboolean read_pair(IniLine *line, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals - text > INI_MAX_NAME_BYTES)
        return FALSE;
    line->value = trimmed(equals + 1, equals + strlen(equals));
    g_autofree char *name = trimmed(text, equals);
    const char *end = name + strlen(name), *open = strchr(name, '[');
    if (open && end[-1] != ']')
        return FALSE;
    if (open) {
        line->language = name_between(open + 1, end - 1);
        line->language[strcspn(line->language, "_")] = '\0';
    }
    line->spelling = trimmed(name, open ? open : end);
    line->key = name_between(name, open ? open : end);
    return *line->key != '\0';
}

GPtrArray *ini_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(ini_line_free);
    const char *section = "";
    for (guint number = 1; *text; number++) {
        const char *end = text + strcspn(text, "\n");
        g_autofree char *content = trimmed(text, end);
        text = *end ? end + 1 : end;
        if (is_comment(content))
            continue;
        if (number > INI_MAX_LINES) {
            ini_fail(error, path, number,
                     _("The file has too many lines. Check that it is the right one."));
            return NULL;
        }
        IniLine *line = g_new(IniLine, 1);
        *line = (IniLine){.number = number, .section = g_strdup(section)};
        g_ptr_array_add(lines, line);
        if (!(*content == '[' ? read_section(line, content) : read_pair(line, content))) {
            ini_fail(error, path, number,
                     _("This is neither “[section]” nor “key = value”. Keep each value on one "
                       "line, and start a comment with “#”."));
            return NULL;
        }
        section = line->section;
    }
    return g_steal_pointer(&lines);
}

char *ini_uncommented(const char *value)
{
    for (const char *at = value; *at; at++)
        if (g_ascii_isspace(*at) && (at[1] == '#' || at[1] == ';') && g_ascii_isspace(at[2]))
            return g_strchomp(g_strndup(value, (gsize)(at - value)));
    return g_strdup(value);
}

char *ini_unquoted(const char *value)
{
    gsize length = strlen(value);
    if (*value == '"' && strchr(value + 1, '"') == value + length - 1)
        return g_strndup(value + 1, length - 2);
    return g_strdup(value);
}
