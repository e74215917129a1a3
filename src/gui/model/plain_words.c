#include "gui/model/plain_words.h"

/* In both languages at once, as a message outlasts a change of language. */
#define NOUN "(?:[Ss]erver|proxy|[Сс]ервер(?:а|у|е|ом)?(?: учётных записей)?|[Пп]рокси)"
#define NAME "[^\\s.,:;()]+"
#define HOST "(?:\\[[0-9a-f:.]+\\]|localhost|" NAME "(?:\\." NAME ")+|" NAME "(?=:\\d))"

char *plain_words(const char *message)
{
    if (!message)
        return NULL;
    g_autofree char *text = g_utf8_make_valid(message, -1);
    g_autoptr(GRegex) address = g_regex_new("(" NOUN ") " HOST "(?::\\d+)?", 0, 0, NULL);
    return g_regex_replace(address, text, -1, 0, "\\1", 0, NULL);
}
