#include "engine/update/outcome.h"

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_free(outcome->channel);
    g_free(outcome->version);
    g_free(outcome->from);
    g_strfreev(outcome->changed);
    g_clear_pointer(&outcome->components, g_ptr_array_unref);
    g_free(outcome->next_version);
    g_free(outcome);
}
