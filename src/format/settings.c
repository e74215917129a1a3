#include "format/settings.h"

#include <string.h>

gboolean channel_settings_is_variable(const char *entry)
{
    gsize length = strspn(entry, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    return length && !g_ascii_isdigit(*entry) && entry[length] == '=';
}

ChannelSettings channel_settings_read(Fields *in, const json_t *object)
{
    ChannelSettings settings = {0};
    settings.account_url = field_text(in, object, "account_url", FIELD_OPTIONAL);
    if (settings.account_url && !url_is_web(settings.account_url))
        fields_refuse(in, "account_url");
    settings.arguments = field_strings(in, object, "arguments");
    settings.environment = field_strings(in, object, "environment");
    for (char **entry = settings.environment; entry && *entry; entry++)
        if (!channel_settings_is_variable(*entry))
            fields_refuse(in, "environment");
    return settings;
}

void channel_settings_put(json_t *object, const ChannelSettings *settings)
{
    field_put_text(object, "account_url", settings->account_url);
    field_put_strings(object, "arguments", settings->arguments);
    field_put_strings(object, "environment", settings->environment);
}

ChannelSettings channel_settings_copy(const ChannelSettings *settings)
{
    return (ChannelSettings){
        .account_url = g_strdup(settings->account_url),
        .arguments = g_strdupv(settings->arguments),
        .environment = g_strdupv(settings->environment),
    };
}

void channel_settings_clear(ChannelSettings *settings)
{
    g_free(settings->account_url);
    g_strfreev(settings->arguments);
    g_strfreev(settings->environment);
    *settings = (ChannelSettings){0};
}
