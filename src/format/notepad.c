#include "format/notepad.h"

#include <string.h>

static gboolean starts_with(const char *data, gsize size, const char *mark)
{
    return size >= strlen(mark) && memcmp(data, mark, strlen(mark)) == 0;
}

/*
 * With no byte order mark, the high bytes give UTF-16 away: those of Latin and Cyrillic letters
 * are 0 and 4, which no text in another encoding has.
 */
static const char *find_utf16(const char *data, gsize size)
{
    if (starts_with(data, size, "\xff\xfe"))
        return "UTF-16LE";
    if (starts_with(data, size, "\xfe\xff"))
        return "UTF-16BE";
    gsize high[2] = {0, 0};
    for (gsize i = 0; i < size; i++)
        high[i % 2] += data[i] == 0 || data[i] == 4;
    if (MAX(high[0], high[1]) <= size / 4)
        return NULL;
    return high[1] > high[0] ? "UTF-16LE" : "UTF-16BE";
}

static char *convert(const char *data, gsize size, const char *encoding)
{
    gsize length = 0;
    g_autofree char *text = g_convert(data, (gssize)size, "UTF-8", encoding, NULL, &length, NULL);
    return text && g_utf8_validate_len(text, length, NULL) ? g_steal_pointer(&text) : NULL;
}

/*
 * Any bytes are valid in some code page. Russian words are whole runs of high bytes, whereas an
 * accented letter of a Western page stands among ASCII letters and would turn into nonsense.
 */
static gboolean looks_russian(const guint8 *data, gsize size)
{
    gsize among_russian = 0, among_latin = 0;
    for (gsize i = 0; i + 1 < size; i++) {
        gboolean left = data[i] >= 0xc0, right = data[i + 1] >= 0xc0;
        among_russian += left && right;
        among_latin +=
            (left && g_ascii_isalpha(data[i + 1])) || (right && g_ascii_isalpha(data[i]));
    }
    return among_russian >= 4 * among_latin;
}

/* UTF-8 with a few stray bytes must not pass for a code page, which would garble all of it. */
static gboolean is_mostly_utf8(const guint8 *data, gsize size)
{
    gsize high = 0, paired = 0;
    for (gsize i = 0; i < size; i++) {
        high += data[i] >= 0x80;
        paired += i && data[i - 1] >= 0x80 && (data[i] & 0xc0) == 0x80;
    }
    return paired * 3 > high;
}

static char *to_utf8(const char *data, gsize size)
{
    const char *utf16 = find_utf16(data, size);
    if (utf16)
        return convert(data, size, utf16);
    if (g_utf8_validate_len(data, size, NULL))
        return g_strndup(data, size);
    const guint8 *bytes = (const guint8 *)data;
    if (is_mostly_utf8(bytes, size) || !looks_russian(bytes, size))
        return NULL;
    return convert(data, size, "CP1251");
}

/* In place. Marks are dropped anywhere, as files that were joined have them in the middle. */
static gboolean tidy(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        if (strncmp(at, "\xef\xbb\xbf", 3) == 0)
            at += 2;
        else if (*at == '\r' && at[strspn(at, "\r")] == '\n')
            at += strspn(at, "\r") - 1;
        else if (*at == '\r')
            for (*out++ = '\n'; at[1] == '\r'; at++)
                *out++ = '\n';
        else if ((guchar)*at >= ' ' || g_ascii_isspace(*at))
            *out++ = *at;
        else if (*at != '\x1a' || at[1]) /* DOS ends a file with Ctrl-Z */
            return FALSE;
    }
    *out = '\0';
    return TRUE;
}

char *notepad_decode(GBytes *bytes, const char *path, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = size ? to_utf8(data, size) : g_strdup("");
    if (!text || !tidy(text))
        return fail_null(error, FAIL_USAGE,
                         _("“%s” is not plain text in a known encoding. Save it as UTF-8."), path);
    return g_steal_pointer(&text);
}
