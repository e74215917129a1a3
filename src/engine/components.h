/* The components that a release offers, and the player's choice among them. */
#pragma once

#include "engine/launcher.h"

typedef struct {
    char *name;
    Texts *title;       /* may be NULL */
    char *language;     /* "" for none */
    guint64 size;       /* on disk */
    guint64 download;   /* to add it */
    gboolean installed; /* in an Outcome: before its update */
    gboolean chosen;    /* the next update leaves it installed */
} ComponentState;

/* A list of ComponentState, which owns them. Status and Outcome have one each. */
GPtrArray *component_states_new(void);
/* `states` may be NULL. NULL when it has no such component. */
const ComponentState *component_states_find(const GPtrArray *states, const char *name);
/* Whether the next update adds or removes any. `states` may be NULL. */
gboolean component_states_change(const GPtrArray *states);
const char *component_state_title(const ComponentState *state, const char *language);

/* The names of the installed components; never NULL. Uses no network. */
GStrv launcher_installed_components(Launcher *launcher);

/*
 * Chooses for the next update, and makes the game's folder if need be. Either list may be NULL. The
 * choice outlives updates and changes of channel, also those to a release without that component.
 */
MUST_CHECK gboolean launcher_choose_components(Launcher *launcher, const char *const *added,
                                               const char *const *removed, Progress *progress,
                                               GError **error);
