#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/folder.h"
#include "engine/launcher.h"
#include "engine/settings_file.h"
#include "term/call.h"

/* A proxy's address may hold a password. */
static char *shown_value(Launcher *launcher, Setting setting)
{
    g_autofree char *value = launcher_setting(launcher, setting);
    const char *host = value && setting == SETTING_PROXY ? strrchr(value, '@') : NULL;
    return host ? g_strconcat("…", host, NULL) : g_steal_pointer(&value);
}

static gboolean find_setting(const char *name, Setting *found, GError **error)
{
    *found = setting_find(name);
    if (*found != SETTING_COUNT)
        return TRUE;
    g_autoptr(GString) names = g_string_new(SETTINGS_KEY_FOLDER);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        g_string_append_printf(names, ", %s", setting_name(setting));
    return fail(error, FAIL_USAGE, _("There is no setting “%s”. Choose one of: %s."), name,
                names->str);
}

static void show(Call *call, Launcher *launcher, Setting first, Setting end)
{
    json_t *values = json_object();
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (Setting setting = first; setting < end; setting++) {
        g_autofree char *value = shown_value(launcher, setting);
        json_object_set_new(values, setting_name(setting), json_pack("s?", value));
        char *row[] = {(char *)setting_name(setting), value ? value : _("not set"), NULL};
        g_ptr_array_add(rows, g_strdupv(row));
    }
    json_object_set_new(call_result(call), "settings", values);
    call_say_table(call, 0, rows);
}

static gboolean run_for_folder(Call *call, Launcher *launcher, const char *dir, GError **error)
{
    if (call_has(call, "unset") || (dir && call_has(call, "dir")))
        return fail(error, FAIL_USAGE, _("Give “folder” a path, and neither --unset nor --dir."));
    if (dir && !launcher_set_dir(launcher, dir, error))
        return FALSE;
    g_autofree char *chosen = launcher_dir(launcher);
    call_set_text(call, "dir", chosen);
    call_say(call, _("The game's folder is “%s”."), chosen);
    return TRUE;
}

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    const char *name = call_argument(call, 0), *value = call_argument(call, 1);
    if (launcher && name && g_ascii_strcasecmp(name, SETTINGS_KEY_FOLDER) == 0)
        return run_for_folder(call, launcher, value, error);
    Setting setting = 0;
    if (!launcher || (name && !find_setting(name, &setting, error)))
        return FALSE;
    gboolean unset = call_has(call, "unset");
    if (unset && (!name || value))
        return fail(error, FAIL_USAGE, _("Give --unset the name of a setting, and no value."));
    if ((value || unset) && !launcher_save_setting(launcher, setting, value, error))
        return FALSE;
    show(call, launcher, setting, name ? setting + 1 : SETTING_COUNT);
    return TRUE;
}

const Command cli_command_settings = {
    .name = "settings",
    .arguments = "[KEY [VALUE]]",
    .summary = N_("Show or change the settings, which the window shares"),
    /* xgettext:no-c-format */
    .description = N_("The keys are folder (where the game is or will be; nothing is moved), "
                      "language (en, ru), limit-rate, proxy, arguments (for the game), wrapper (a "
                      "command that runs it; both take %command%, as in Steam), launch-option (the "
                      "one that Play starts), while-playing "
                      "(stay, minimize, close), metered and strict (true, false), counting (true, "
                      "false: whether the studio gets anonymous counts), and store-budget (disk "
                      "space for switching back, beyond the previous release)."),
    .options =
        (const Option[]){
            {"unset", NULL, N_("Put the setting back to its default")},
            {0},
        },
    .examples = "outrider-cli settings\n"
                "outrider-cli settings limit-rate 2M\n"
                "outrider-cli settings -- arguments '-screen-fullscreen 0'\n"
                "outrider-cli settings wrapper 'MANGOHUD=1 gamemoderun %command%'\n"
                "outrider-cli settings folder /mnt/games/demo\n"
                "outrider-cli settings proxy --unset",
    .run = run,
};
