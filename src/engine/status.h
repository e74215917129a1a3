/* What is installed, what the channel last said, and the choice of channel. */
#pragma once

#include "engine/components.h"
#include "engine/launcher.h"
#include "engine/prerequisite.h"

typedef struct {
    char *dir;
    char *channel;            /* chosen for the next update */
    gboolean private_channel; /* joined by an access code */
    char *pin;                /* the version that is held, or NULL */
    GStrv channels;           /* the known choices: the public channels and the joined ones */
    GStrv joined;             /* the private channels whose access codes are kept */

    char *version; /* installed; NULL, with the next five unset, when nothing is */
    char *installed_channel;
    char *manifest; /* the build's identity, in hexadecimal */
    guint64 size;
    char *previous;       /* what a rollback would bring, or NULL */
    gboolean unsupported; /* known to be too old to start */

    /* Shipped paths that the player has changed, as the last check or update found; never NULL. */
    GStrv changed;

    GPtrArray *components; /* the installed release's ComponentState; NULL when it has none */

    /* The installed release's; both are NULL without one. */
    LaunchTable *launch;
    GPtrArray *prerequisites; /* Prerequisite */

    gboolean partial; /* a first install was begun, and is not finished */
    guint64 free_space;
    gboolean needs_account; /* the channel has an account server */

    /* From the last channel file seen. */
    char *notice;                              /* in the current language, or NULL */
    gint64 notice_end;                         /* Unix time; 0 for none */
    gint64 maintenance_start, maintenance_end; /* Unix time; an end of 0 for none */
    gboolean expired;
} Status;

/* Uses no network and scans nothing. Works while another Outrider holds the folder. */
Status *launcher_status(Launcher *launcher, Progress *progress, GError **error);
void status_free(Status *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Status, status_free)

/* Whether the game runs, whoever started it. */
gboolean launcher_game_running(Launcher *launcher);
