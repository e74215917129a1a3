#include "format/refuse.h"

#include "base/units.h"

#include <string.h>

#define QUOTE_MAX_CHARACTERS 200

char *refuse_quote(const char *text)
{
    gsize length = strnlen(text, (gsize)QUOTE_MAX_CHARACTERS * 4 + 1);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    GString *quoted = g_string_new(NULL);
    const char *at = valid;
    for (guint count = 0; *at && count < QUOTE_MAX_CHARACTERS; count++) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(quoted, g_unichar_isprint(character) ? character : 0xfffd);
        at = g_utf8_next_char(at);
    }
    if (*at)
        g_string_append(quoted, "…");
    return g_string_free(quoted, FALSE);
}

gboolean refuse_damaged(GError **error, const char *title, const char *detail)
{
    /* Translators: the first %s is a title such as "the history", the second a reason. */
    return fail(error, FAIL_DAMAGED,
                _("Cannot read %s: %s. Try again later, and tell the game's team if it goes on."),
                title, detail);
}

gboolean refuse_malformed(GError **error, const char *title)
{
    return refuse_damaged(error, title, _("the data is cut short or malformed"));
}

gboolean refuse_too_large(GError **error, const char *title, guint64 limit)
{
    g_autofree char *detail =
        g_strdup_printf(_("its size is past the limit of %s"), units_size(limit).text);
    return refuse_damaged(error, title, detail);
}

gboolean refuse_too_many(GError **error, const char *title, guint limit)
{
    g_autofree char *detail =
        g_strdup_printf(_("the number of its items is past the limit of %u"), limit);
    return refuse_damaged(error, title, detail);
}

gboolean refuse_requirement(GError **error, const char *title, const char *feature)
{
    g_autofree char *quoted = refuse_quote(feature);
    return fail(error, FAIL_TOO_OLD,
                _("This launcher is too old to read %s, which needs “%s”. Install the latest "
                  "launcher."),
                title, quoted);
}

gboolean refuse_format(GError **error, const char *title, guint64 format)
{
    g_autofree char *feature = g_strdup_printf("format %" G_GUINT64_FORMAT, format);
    return refuse_requirement(error, title, feature);
}
