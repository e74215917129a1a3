#include "platform/environment.h"
#include "platform/win32/api.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

void backend_language_start(const char *catalogue_folder)
{
    if (!setlocale(LC_CTYPE, ".UTF8"))
        g_info("This C runtime has no UTF-8 locale");
    /* libintl ignores LANGUAGE when these say "C", as they may in a shell from MSYS2 or CI. */
    environment_override("LC_ALL", NULL);
    environment_override("LC_MESSAGES", "en_US");
    /* The narrow call would take the path for one in the system's code page. */
    g_autofree wchar_t *folder = wide_plain_path(catalogue_folder);
    wbindtextdomain(GETTEXT_PACKAGE, folder);
}

void backend_language_swap(const char *code)
{
    /* In place, as putenv would free the text under a thread that is translating. */
    char *value = getenv("LANGUAGE");
    g_return_if_fail(value && strlen(value) == strlen(code));
    g_strlcpy(value, code, strlen(code) + 1);
}

const char *backend_display_language(void)
{
    return PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_RUSSIAN ? "ru" : "en";
}
