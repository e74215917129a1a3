#include "format/web_address.h"

#include "format/names.h"

/* Brackets belong to an address only in pairs, and it never ends in a sentence's punctuation. */
#define INSIDE "[^\\s\\p{C}<>\"«»“”()\\[\\]]"
#define PAIR "\\(" INSIDE "*\\)|\\[\\w*\\]"
#define ADDRESS "(?<![\\w@./])(?:https?://|www\\.)(?=\\w)(?:" INSIDE "|" PAIR ")+(?<![.,;:!?'’…—–])"

gboolean web_address_find(const char *text, int *start, int *end)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new(ADDRESS, G_REGEX_CASELESS, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(pattern, text, -1, *start, 0, &match, NULL) &&
           g_match_info_fetch_pos(match, 0, start, end);
}

static void append_text(GString *markup, const char *text, gssize length)
{
    g_autofree char *escaped = g_markup_escape_text(text, length);
    g_string_append(markup, escaped);
}

char *web_address_markup(const char *text)
{
    GString *markup = g_string_new(NULL);
    int done = 0;
    for (int start = 0, end = 0; web_address_find(text, &start, &end); start = end) {
        g_autofree char *shown = g_strndup(text + start, (gsize)(end - start));
        gboolean lacks_scheme = g_ascii_tolower(*shown) == 'w';
        g_autofree char *address = g_strconcat(lacks_scheme ? "https://" : "", shown, NULL);
        if (!url_is_web(address))
            continue;
        g_autofree char *link = g_markup_printf_escaped("<a href=\"%s\">%s</a>", address, shown);
        append_text(markup, text + done, start - done);
        g_string_append(markup, link);
        done = end;
    }
    append_text(markup, text + done, -1);
    return g_string_free(markup, FALSE);
}
