/* What the user chose for one install: a channel, a pin, private channels, and components. */
#pragma once

#include "engine/launcher_private.h"

/* The metadata that keeps a channel's file is named by one of these and then the channel. */
#define PUBLIC_CHANNEL_METADATA "channel-"
#define PRIVATE_CHANNEL_METADATA "private-"

typedef struct {
    char *channel;
    char *pin;              /* a version, or NULL */
    GHashTable *codes;      /* a private channel's name to its access code */
    GHashTable *components; /* a name to whether it was added or removed, as GINT_TO_POINTER */
} ChannelSelection;

/* Without a stored choice, the installed release's channel or else the profile's. */
ChannelSelection *channel_selection_load(Launcher *launcher, const Install *install);
MUST_CHECK gboolean channel_selection_save(const ChannelSelection *selection, Launcher *launcher,
                                           Install *install, GError **error);
gboolean channel_selection_is_stored(const Install *install);
void channel_selection_free(ChannelSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChannelSelection, channel_selection_free)

/* The channel of the release to be played next. A rollback may have pinned another channel's. */
const char *channel_selection_playing(const ChannelSelection *selection, const Install *install);
/* NULL for a public channel. */
const char *channel_selection_code(const ChannelSelection *selection, const char *channel);
