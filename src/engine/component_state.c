#include "engine/component_state.h"

static void state_free(gpointer data)
{
    ComponentState *state = data;
    g_free(state->name);
    texts_free(state->title);
    g_free(state->language);
    g_free(state);
}

GPtrArray *component_states_new(void)
{
    return g_ptr_array_new_with_free_func(state_free);
}

const ComponentState *component_states_find(const GPtrArray *states, const char *name)
{
    for (guint i = 0; states && i < states->len; i++)
        if (g_str_equal(((const ComponentState *)states->pdata[i])->name, name))
            return states->pdata[i];
    return NULL;
}

gboolean component_states_change(const GPtrArray *states)
{
    for (guint i = 0; states && i < states->len; i++) {
        const ComponentState *state = states->pdata[i];
        if (state->installed != state->chosen)
            return TRUE;
    }
    return FALSE;
}

const char *component_state_title(const ComponentState *state, const char *language)
{
    const char *title = texts_get(state->title, language);
    return title ? title : state->name;
}
