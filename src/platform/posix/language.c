#include "platform/backend.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>

/* glibc ignores LANGUAGE in these. */
static gboolean is_untranslated(const char *locale)
{
    return !locale || g_str_equal(locale, "C") || g_str_equal(locale, "POSIX") ||
           g_str_has_prefix(locale, "C.");
}

static void choose_message_locale(void)
{
    /*
     * C.UTF-8 is the one locale that every system has, but since 2.39 glibc does not translate in
     * a locale whose name starts with "C.". Named as a path, it loads the same files.
     */
    static const char *const locales[] = {"", "/C.utf8", "en_US.UTF-8"};
    for (gsize i = 0; i < G_N_ELEMENTS(locales); i++)
        if (!is_untranslated(setlocale(LC_MESSAGES, locales[i])))
            return;
    if (!setlocale(LC_MESSAGES, "C.UTF-8"))
        g_info("No locale is installed, so messages stay in English");
}

void backend_language_start(const char *catalogue_folder)
{
    gboolean is_utf8 = setlocale(LC_CTYPE, "") && g_str_equal(nl_langinfo(CODESET), "UTF-8");
    if (!is_utf8 && !setlocale(LC_CTYPE, "C.UTF-8"))
        g_info("No UTF-8 locale is installed");
    choose_message_locale();
    bindtextdomain(GETTEXT_PACKAGE, catalogue_folder);
}

void backend_language_swap(const char *code)
{
    /* For a variable that is set, glibc swaps one pointer and never frees the old text. */
    setenv("LANGUAGE", code, 1);
}

const char *backend_display_language(void)
{
    return NULL;
}
