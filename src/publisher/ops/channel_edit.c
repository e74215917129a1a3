#include "publisher/ops/channel_edit.h"

#include "base/units.h"
#include "publisher/ops/init.h"

#include <string.h>

/* Every launcher reads the channel file at every start, so it stays small. */
#define NOTICE_MAX_CHARACTERS 1000
#define SETTINGS_MAX_BYTES (128u << 10) /* of the arguments, and of the variables */

static ChannelHead *head_at(const GPtrArray *heads, guint index)
{
    return heads->pdata[index];
}

static gboolean check_end(gint64 end, gint64 start, GError **error)
{
    return !end || end > start ||
           fail(error, FAIL_USAGE,
                _("It would be over before it began. Give --until a time after %s."),
                units_moment(start).text);
}

gboolean channel_edit_set_notice(const GPtrArray *heads, const Texts *text, gint64 until,
                                 gint64 now, GError **error)
{
    if (!check_end(until, now, error))
        return FALSE;
    for (guint i = 0; i < texts_count(text); i++)
        if (g_utf8_strlen(texts_text_at(text, i), -1) > NOTICE_MAX_CHARACTERS)
            return fail(error, FAIL_USAGE,
                        _("The notice is too long (the limit in characters is %d). Publish a "
                          "longer text as news."),
                        NOTICE_MAX_CHARACTERS);
    for (guint i = 0; i < heads->len; i++) {
        ChannelFile *file = head_at(heads, i)->file;
        texts_free(file->notice);
        file->notice = texts_copy(text);
        file->notice_end = until;
    }
    return TRUE;
}

gboolean channel_edit_set_maintenance(const GPtrArray *heads, gint64 start, gint64 end, gint64 now,
                                      GError **error)
{
    if (!check_end(end, MAX(start, now), error))
        return FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelFile *file = head_at(heads, i)->file;
        file->maintenance_start = end ? start : 0;
        file->maintenance_end = end;
    }
    return TRUE;
}

static gboolean check_amount(GStrv values, const char *option, GError **error)
{
    g_autofree char *all = values ? g_strjoinv("", values) : NULL;
    return !values ||
           (g_strv_length(values) <= FIELD_MAX_STRINGS && strlen(all) <= SETTINGS_MAX_BYTES) ||
           fail(error, FAIL_USAGE, _("A channel takes at most %u of --%s, and %s of them in all."),
                FIELD_MAX_STRINGS, option, units_size(SETTINGS_MAX_BYTES).text);
}

static gboolean check_settings(const ChannelSettings *settings, GError **error)
{
    if (!check_amount(settings->arguments, "arg", error) ||
        !check_amount(settings->environment, "env", error))
        return FALSE;
    for (GStrv variable = settings->environment; variable && *variable; variable++)
        if (!channel_settings_is_variable(*variable))
            return fail(error, FAIL_USAGE, _("--env takes NAME=VALUE, not “%s”."), *variable);
    return !settings->account_url || init_check_account_url(settings->account_url, error);
}

gboolean channel_edit_set_settings(const GPtrArray *heads, const ChannelSettings *given,
                                   gboolean clear, GError **error)
{
    if (!check_settings(given, error))
        return FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelSettings *settings = &head_at(heads, i)->file->settings;
        ChannelSettings merged = clear ? (ChannelSettings){0} : *settings;
        merged.account_url = given->account_url ? given->account_url : merged.account_url;
        merged.arguments = given->arguments ? given->arguments : merged.arguments;
        merged.environment = given->environment ? given->environment : merged.environment;
        merged = channel_settings_copy(&merged);
        channel_settings_clear(settings);
        *settings = merged;
    }
    return TRUE;
}

void channel_edit_renew(const GPtrArray *heads, gint64 expires)
{
    for (guint i = 0; i < heads->len; i++)
        head_at(heads, i)->expires = expires;
}
