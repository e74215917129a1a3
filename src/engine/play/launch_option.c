#include "engine/play/launch_option.h"

/* A project file's headings are read in any case, so a name is too. */
static const LaunchEntry *find(const LaunchTable *table, const char *name)
{
    g_autofree char *lower = name ? g_ascii_strdown(name, -1) : NULL;
    return launch_list_find(table->options, lower);
}

static gboolean is_usual_start(const char *name)
{
    return !name || g_ascii_strcasecmp(name, LAUNCH_DEFAULT) == 0;
}

const LaunchEntry *launch_option_remembered(Launcher *launcher, const LaunchTable *table)
{
    g_autofree char *name = launcher_setting(launcher, SETTING_LAUNCH_OPTION);
    return find(table, name);
}

gboolean launch_option_check(const LaunchTable *table, const char *name, GError **error)
{
    if (is_usual_start(name) || find(table, name))
        return TRUE;
    g_autoptr(GString) names = g_string_new(LAUNCH_DEFAULT);
    for (guint i = 0; i < table->options->len; i++)
        g_string_append_printf(names, ", %s", ((LaunchEntry *)table->options->pdata[i])->name);
    return fail(error, FAIL_USAGE,
                _("This version of the game has no launch option “%s”. Choose one of: %s."), name,
                names->str);
}

gboolean launch_option_choose(Launcher *launcher, const LaunchTable *table, const char *name,
                              const LaunchEntry **option, Progress *progress, GError **error)
{
    if (!launch_option_check(table, name, error))
        return FALSE;
    g_autofree char *before = launcher_setting(launcher, SETTING_LAUNCH_OPTION);
    *option = find(table, name ? name : before);
    if (!name && (*option || is_usual_start(before)))
        return TRUE;
    if (!name)
        progress_notice(progress, "option-gone",
                        _("This version of the game has no launch option “%s”, so it starts in "
                          "the usual way."),
                        before);
    const char *chosen = *option ? (*option)->name : NULL;
    g_autoptr(GError) cause = NULL;
    if (g_strcmp0(chosen, before) != 0 &&
        !launcher_save_setting(launcher, SETTING_LAUNCH_OPTION, chosen, &cause))
        progress_notice(progress, "option-not-saved",
                        _("The choice of launch option could not be saved. %s"), cause->message);
    return TRUE;
}
