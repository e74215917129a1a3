#include "release/build_archive_names.h"

#include "base/relpath.h"
#include "format/names.h"
#include "format/refuse.h"
#include "platform/system.h"

#include <string.h>

/* How many characters are neither ASCII nor small Russian letters. */
static guint strangeness(const char *text)
{
    guint count = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        count += character > 0x7f && character != 0x451 && (character < 0x430 || character > 0x44f);
    }
    return count;
}

/* Some Russian words, such as "фон", are valid UTF-8 by chance; real UTF-8 never reads as words. */
static char *undo_code_page(const char *name)
{
    g_autofree char *bytes =
        strangeness(name) ? g_convert(name, -1, ZIP_CODE_PAGE, "UTF-8", NULL, NULL, NULL) : NULL;
    if (!bytes || !g_utf8_validate(bytes, -1, NULL))
        return g_strdup(name);
    /* macOS stores "й" as two characters, under which no game would look for it. */
    return g_utf8_normalize(bytes, -1, G_NORMALIZE_NFC);
}

static char *from_code_page(const char *raw)
{
    g_autofree char *dos = g_convert(raw, -1, "UTF-8", "CP866", NULL, NULL, NULL);
    g_autofree char *ansi = g_convert(raw, -1, "UTF-8", "CP1251", NULL, NULL, NULL);
    if (ansi && (!dos || strangeness(ansi) < strangeness(dos)))
        return g_steal_pointer(&ansi);
    return g_steal_pointer(&dos);
}

char *archive_name_decode(const char *raw, const char *utf8, gboolean is_zip)
{
    const char *name = raw && g_utf8_validate(raw, -1, NULL) ? raw : utf8;
    if (name && g_utf8_validate(name, -1, NULL) && (name == raw || !strstr(name, "\xef\xbf\xbd")))
        return is_zip ? undo_code_page(name) : g_strdup(name);
    return raw ? from_code_page(raw) : NULL;
}

/* Other rules wait for the scan, so that they do not hold for what the build leaves out. */
static const char *problem_here(const char *path, char **parts)
{
    gboolean suspect = g_str_equal(system_platform(), PLATFORM_WINDOWS) ||
                       strlen(path) > RELPATH_MAX_BYTES || g_strv_length(parts) > RELPATH_MAX_DEPTH;
    for (; *parts; parts++)
        suspect |= g_str_equal(*parts, "..") || strlen(*parts) > RELPATH_MAX_NAME_BYTES;
    return suspect && *path ? relpath_problem(path) : NULL;
}

char *archive_name_to_path(const char *name, GError **error)
{
    g_auto(GStrv) all = g_strsplit_set(name, "/\\", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **part = all; *part; part++)
        if (**part && !g_str_equal(*part, "."))
            g_strv_builder_add(builder, *part);
    g_auto(GStrv) parts = g_strv_builder_end(builder);
    g_autofree char *path = g_strjoinv("/", parts);

    gboolean absolute = *path && (*name == '/' || *name == '\\');
    const char *problem = absolute ? relpath_problem("/") : problem_here(path, parts);
    if (!problem)
        return g_steal_pointer(&path);
    g_autofree char *quoted = refuse_quote(name);
    return fail_null(error, FAIL_USAGE,
                     _("The archive holds “%s”, which is not allowed, as %s. Make it again from "
                       "the build's folder."),
                     quoted, problem);
}
