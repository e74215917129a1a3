/* A component of a release as one install sees it. */
#pragma once

#include "format/texts.h"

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
