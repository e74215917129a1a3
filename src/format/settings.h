/* How the game is run on one channel. A zeroed ChannelSettings changes nothing. */
#pragma once

#include "format/fields.h"

typedef struct {
    char *account_url; /* or NULL */
    GStrv arguments;   /* or NULL */
    GStrv environment; /* "NAME=value"; or NULL */
} ChannelSettings;

/* Whether `entry` is "NAME=value" with a portable name. */
gboolean channel_settings_is_variable(const char *entry);

ChannelSettings channel_settings_read(Fields *in, const json_t *object);
void channel_settings_put(json_t *object, const ChannelSettings *settings);
ChannelSettings channel_settings_copy(const ChannelSettings *settings);
void channel_settings_clear(ChannelSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChannelSettings, channel_settings_clear)
