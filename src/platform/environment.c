#include "platform/environment.h"

#include <string.h>

#define NOTE_PREFIX "OUTRIDER_SAVED_"

static const char *value_in_note(const char *note)
{
    return note && note[0] == '=' ? note + 1 : NULL;
}

const char *environment_original(const char *name)
{
    g_autofree char *note_name = g_strconcat(NOTE_PREFIX, name, NULL);
    const char *note = g_getenv(note_name);
    return note ? value_in_note(note) : g_getenv(name);
}

void environment_override(const char *name, const char *value)
{
    g_autofree char *note_name = g_strconcat(NOTE_PREFIX, name, NULL);
    const char *original = environment_original(name);
    g_autofree char *note = original ? g_strconcat("=", original, NULL) : g_strdup("-");
    g_setenv(note_name, note, TRUE);
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

GStrv environment_of_user(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **note_name = names; *note_name; note_name++) {
        if (!g_str_has_prefix(*note_name, NOTE_PREFIX))
            continue;
        const char *name = *note_name + strlen(NOTE_PREFIX);
        const char *value = value_in_note(g_getenv(*note_name));
        environment = value ? g_environ_setenv(environment, name, value, TRUE)
                            : g_environ_unsetenv(environment, name);
        environment = g_environ_unsetenv(environment, *note_name);
    }
    return environment;
}
