#include "publisher/cli/values.h"

#include "base/clock.h"
#include "publisher/ops/channels.h"

#include <string.h>

static gboolean parse_span(const char *text, gint64 *seconds)
{
    static const struct {
        const char *suffix;
        gint64 seconds;
    } units[] = {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"", 86400}};
    gsize digits = strspn(text, "0123456789");
    for (gsize i = 0; digits && digits <= 6 && i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(text + digits, units[i].suffix)) {
            *seconds = g_ascii_strtoll(text, NULL, 10) * units[i].seconds;
            return TRUE;
        }
    return FALSE;
}

gboolean read_span(const Call *call, const char *option, gint64 *seconds, GError **error)
{
    const char *text = call_value(call, option);
    return !text || parse_span(text, seconds) ||
           fail(error, FAIL_USAGE, _("--%s takes a span such as 30m, 12h or 7d, not “%s”."), option,
                text);
}

/* GLib wants the seconds, which people leave out, and no space or word for the zone. */
static gboolean parse_moment(const char *text, gint64 *unix_time)
{
    g_autoptr(GRegex) short_form =
        g_regex_new("^(\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d)(?!:)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) tidy = g_string_new(text);
    static const char *const zones[][2] = {
        {" UTC+", "+"}, {" UTC-", "-"}, {" UTC", "Z"}, {" +", "+"}, {" -", "-"}};
    for (gsize i = 0; i < G_N_ELEMENTS(zones); i++)
        g_string_replace(tidy, zones[i][0], zones[i][1], 1);
    g_autofree char *full = g_regex_replace(short_form, tidy->str, -1, 0, "\\1:00", 0, NULL);
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autoptr(GDateTime) moment = full ? g_date_time_new_from_iso8601(full, local) : NULL;
    if (moment)
        *unix_time = g_date_time_to_unix(moment);
    return moment && *unix_time > 0;
}

gboolean read_time(const Call *call, const char *option, gint64 *unix_time, GError **error)
{
    const char *text = call_value(call, option);
    gint64 seconds = 0;
    if (!text)
        return TRUE;
    /* "+30" could be minutes as well as days. */
    gboolean is_span = *text == '+' && !g_ascii_isdigit(text[strlen(text) - 1]);
    if (g_str_equal(text, "now") || (is_span && parse_span(text + 1, &seconds))) {
        *unix_time = clock_system() + seconds;
        return TRUE;
    }
    return parse_moment(text, unix_time) ||
           fail(error, FAIL_USAGE,
                _("--%s takes a time such as 2027-03-01T18:00Z, “2027-03-01 21:00” (local) or "
                  "+2h, not “%s”."),
                option, text);
}

static gboolean read_percent(const Call *call, const char *option, gint *percent, GError **error)
{
    const char *text = call_value(call, option);
    if (!text)
        return TRUE;
    g_autofree char *number = g_strndup(text, strlen(text) - g_str_has_suffix(text, "%"));
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(number, 10, 0, 100, &value, NULL))
        return fail(error, FAIL_USAGE, _("--%s takes a whole number from 0 to 100, not “%s”."),
                    option, text);
    *percent = (gint)value;
    return TRUE;
}

gboolean read_rollout(const Call *call, SourceEffort usual, RolloutOptions *rollout, GError **error)
{
    SourceEffort effort = call_has(call, "quick") ? EFFORT_QUICK : usual;
    gint64 patches = patch_sources_usual(effort);
    if (!call_number(call, "patches", 0, PATCH_SOURCES_MAX, &patches, error))
        return FALSE;
    *rollout = (RolloutOptions){.percent = -1,
                                .mandatory = call_has(call, "mandatory"),
                                .patches = (guint)patches,
                                .effort = effort,
                                .is_public = call_has(call, "public"),
                                .asked = clock_system()};
    return read_percent(call, "rollout", &rollout->percent, error) &&
           read_percent(call, "percent", &rollout->percent, error) &&
           read_time(call, "at", &rollout->start, error);
}

gboolean read_encryption(const Call *call, const Project *project, RolloutOptions *rollout,
                         GError **error)
{
    gboolean yes = call_has(call, "encrypt"), no = call_has(call, "no-encrypt");
    rollout->encrypt = yes ? ENCRYPT_YES : no ? ENCRYPT_NO : ENCRYPT_UNSAID;
    if (project && project->encrypt)
        rollout->usual_encrypt =
            g_str_equal(project->encrypt, RECIPE_TRUE) ? ENCRYPT_YES : ENCRYPT_NO;
    return !yes || !no ||
           fail(error, FAIL_USAGE, _("Give either --encrypt or --no-encrypt, not both."));
}

ReleaseSelector read_selector(const Call *call, const char *channel_option)
{
    return (ReleaseSelector){call_value(call, channel_option), call_value(call, "platform"),
                             call_value(call, "version")};
}

gboolean check_private(const Call *call, const Repository *repository, const char *channel,
                       GError **error)
{
    return !call_has(call, "private") || channels_find_private(repository, channel, error);
}

static gboolean has_language(const Texts *texts, const char *language)
{
    for (guint i = 0; i < texts_count(texts); i++)
        if (g_str_equal(texts_language_at(texts, i), language))
            return TRUE;
    return FALSE;
}

gboolean read_texts(Call *call, const char *option, Texts **texts, GError **error)
{
    for (const char *const *pair = call_values(call, option); *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        g_autofree char *language = equals ? g_ascii_strdown(*pair, equals - *pair) : NULL;
        if (!equals || !name_is_valid(NAME_LANGUAGE, language))
            return fail(
                error, FAIL_USAGE,
                _("Each --%s starts with a language, as in en=… or ru=…, but “%s” does not."),
                option, *pair);
        if (!equals[1] || has_language(*texts, language))
            return fail(error, FAIL_USAGE, _("Give --%s %s=… once, with something after the “=”."),
                        option, language);
        if (!g_str_equal(language, "en") && !g_str_equal(language, "ru"))
            progress_notice(call_progress(call), "other-language",
                            _("Launchers speak en and ru, so no player is sure to see --%s %s."),
                            option, language);
        texts_set(texts, language, equals + 1);
    }
    return TRUE;
}

gboolean read_notes(Call *call, const char *option, Notes *notes, GError **error)
{
    g_autoptr(Texts) paths = NULL;
    if (!read_texts(call, option, &paths, error))
        return FALSE;
    for (guint i = 0; i < texts_count(paths); i++)
        if (!notes_add_text(notes, texts_language_at(paths, i), texts_text_at(paths, i),
                            call_progress(call), error))
            return FALSE;
    return TRUE;
}
