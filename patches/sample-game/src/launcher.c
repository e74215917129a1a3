/* The game's side of the launcher, as docs/game.md describes it, for a game that is not in C#. */
#include "game.h"

#include <jansson.h>

gboolean has_component(const char *name)
{
    const char *list = g_getenv("OUTRIDER_COMPONENTS");
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    return g_strv_contains((const char *const *)names, name);
}

char *ready_update(void)
{
    const char *path = g_getenv("OUTRIDER_STATUS_FILE");
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    json_t *status = json_loads(text, 0, NULL);
    const json_t *update = json_object_get(status, "update");
    char *version = json_is_true(json_object_get(update, "ready"))
                        ? g_strdup(json_string_value(json_object_get(update, "version")))
                        : NULL;
    json_decref(status);
    return version;
}

gboolean request_restart(void)
{
    g_autofree char *request = g_strconcat(g_getenv("OUTRIDER_STATUS_FILE"), ".restart", NULL);
    return request && g_file_set_contents(request, "", 0, NULL);
}
