#include "engine/settings.h"

#include "base/units.h"
#include "engine/launch_line.h"
#include "format/ini.h"
#include "format/names.h"
#include "net/http.h"

#include <string.h>

#define VALUE_MAX_BYTES 32000

static gboolean check_size(const char *value, GError **error)
{
    guint64 bytes = 0;
    if (!units_parse_size(value, &bytes))
        return fail(error, FAIL_USAGE,
                    _("“%s” is not a size. Write a number of bytes, such as 500k, 1.5M or 2G."),
                    value);
    return TRUE;
}

static gboolean check_command(const char *value, GError **error)
{
    if (!launch_line_is_valid(value))
        return fail(error, FAIL_USAGE,
                    _("That cannot be split into arguments. Check that every quotation mark is "
                      "closed."));
    return TRUE;
}

static gboolean check_option(const char *value, GError **error)
{
    g_autofree char *name = g_ascii_strdown(value, -1);
    if (!name_is_valid(NAME_KEY, name))
        return fail(error, FAIL_USAGE,
                    _("“%s” is not the name of a launch option. “status” lists them."), value);
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*check)(const char *value, GError **error);
    const char *words[4]; /* the values, where there is no check */
} settings[SETTING_COUNT] = {
    [SETTING_LANGUAGE] = {"language", .words = {"en", "ru"}},
    [SETTING_SPEED_LIMIT] = {"limit-rate", check_size},
    [SETTING_PROXY] = {"proxy", http_check_proxy},
    [SETTING_ARGUMENTS] = {"arguments", check_command},
    [SETTING_WRAPPER] = {"wrapper", check_command},
    [SETTING_LAUNCH_OPTION] = {"launch-option", check_option},
    [SETTING_WHILE_PLAYING] = {"while-playing", .words = {"stay", "minimize", "close"}},
    [SETTING_METERED] = {"metered", .words = {"true", "false"}},
    [SETTING_STRICT] = {"strict", .words = {"true", "false"}},
    [SETTING_STORE_BUDGET] = {"store-budget", check_size},
    [SETTING_COUNTING] = {"counting", .words = {"true", "false"}},
};

const char *setting_name(Setting setting)
{
    return settings[setting].name;
}

Setting setting_find(const char *name)
{
    Setting setting = 0;
    while (setting < SETTING_COUNT && g_ascii_strcasecmp(name, settings[setting].name) != 0)
        setting++;
    return setting;
}

static char *parse_word(Setting setting, const char *text, GError **error)
{
    const char *const *words = settings[setting].words;
    gboolean flag = FALSE;
    if (g_strv_contains(words, "true") && ini_read_flag(text, &flag))
        return g_strdup(flag ? "true" : "false");
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (g_strv_contains(words, word))
        return g_steal_pointer(&word);
    g_autofree char *choices = g_strjoinv(", ", (char **)words);
    return fail_null(error, FAIL_USAGE, _("“%s” is no value for “%s”. Choose one of: %s."), text,
                     settings[setting].name, choices);
}

/* The settings file could not be read back with a control character in it. */
static gboolean is_plain_text(const char *text)
{
    for (const char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) && !g_ascii_isspace(*at))
            return FALSE;
    return g_utf8_validate(text, -1, NULL);
}

/* Pasted text may bring line ends and a byte order mark along. */
static char *one_line(const char *text)
{
    GString *line = g_string_new(text);
    g_string_replace(line, "\xef\xbb\xbf", "", 0);
    return g_strstrip(g_strdelimit(g_string_free(line, FALSE), "\r\n", ' '));
}

gboolean setting_parse(Setting setting, const char *text, char **value, GError **error)
{
    const char *name = settings[setting].name;
    *value = NULL;
    if (text && !is_plain_text(text))
        return fail(error, FAIL_USAGE, _("The value of “%s” is not UTF-8 text. Type it again."),
                    name);
    g_autofree char *line = one_line(text ? text : "");
    if (!*line)
        return TRUE;
    if (strlen(line) > VALUE_MAX_BYTES)
        return fail(error, FAIL_USAGE, _("The value of “%s” is longer than %d bytes. Shorten it."),
                    name, VALUE_MAX_BYTES);
    if (!settings[setting].check)
        *value = parse_word(setting, line, error);
    else if (settings[setting].check(line, error))
        *value = g_steal_pointer(&line);
    return *value != NULL;
}
