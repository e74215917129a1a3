#include "gui/model/notice_links.h"

#include "format/names.h"

/* Brackets belong to an address only in pairs, and it never ends in a sentence's punctuation. */
#define INSIDE "[^\\s\\p{C}<>\"«»“”()\\[\\]]"
#define PAIR "\\(" INSIDE "*\\)"
#define ADDRESS                                                                                    \
    "(?<![\\w@./])(?:https?://|(www\\.))(?=\\w)(?:" INSIDE "|" PAIR ")+(?<![.,;:!?'’…—–])"

static void append_text(GString *markup, const char *text, gssize length)
{
    g_autofree char *escaped = g_markup_escape_text(text, length);
    g_string_append(markup, escaped);
}

char *notice_links_markup(const char *text)
{
    GString *markup = g_string_new(NULL);
    g_autoptr(GRegex) pattern = g_regex_new(ADDRESS, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0, start = 0, end = 0;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *shown = g_match_info_fetch(match, 0);
        gboolean lacks_scheme = g_match_info_get_match_count(match) > 1;
        g_autofree char *address = g_strconcat(lacks_scheme ? "https://" : "", shown, NULL);
        if (!url_is_web(address) || !g_match_info_fetch_pos(match, 0, &start, &end))
            continue;
        g_autofree char *link = g_markup_printf_escaped("<a href=\"%s\">%s</a>", address, shown);
        append_text(markup, text + done, start - done);
        g_string_append(markup, link);
        done = end;
    }
    append_text(markup, text + done, -1);
    return g_string_free(markup, FALSE);
}
