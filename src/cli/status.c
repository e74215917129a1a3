#include "engine/status.h"

#include "base/units.h"
#include "cli/commands.h"
#include "cli/prerequisites.h"
#include "cli/shared.h"
#include "engine/folder.h"
#include "engine/play/launch_option.h"
#include "engine/play/sign_in.h"
#include "term/call.h"

static void add_row(GPtrArray *rows, const char *name, const char *value)
{
    if (value)
        g_ptr_array_add(rows, g_strdupv((char *[]){(char *)name, (char *)value, NULL}));
}

static void say_status(Call *call, const char *game, const Status *status, const char *user)
{
    gboolean switching =
        status->version && !g_str_equal(status->channel, status->installed_channel);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    add_row(rows, _("Game"), game);
    add_row(rows, _("Folder"), status->dir);
    add_row(rows, _("Version"), status->version ? status->version : _("not installed"));
    add_row(rows, _("Size"), status->version ? units_size(status->size).text : NULL);
    for (guint i = 0, shown = 0; status->components && i < status->components->len; i++) {
        const ComponentState *state = status->components->pdata[i];
        g_autofree char *text =
            g_strdup_printf("%s (%s)", state->name, units_size(state->size).text);
        if (state->installed)
            add_row(rows, shown++ ? "" : _("Components"), text);
    }
    add_row(rows, _("Channel"), status->channel);
    add_row(rows, _("Installed from"), switching ? status->installed_channel : NULL);
    add_row(rows, _("Pinned to"), status->pin);
    add_row(rows, _("Rolls back to"), status->previous);
    add_row(rows, _("Signed in as"), user);
    add_row(rows, _("Manifest"), status->manifest);
    call_say_table(call, 0, rows);
    if (status->unsupported)
        call_say(call, _("Version %s is no longer supported. Update the game to play."),
                 status->version);
}

static void report_own_files(Call *call, Launcher *launcher, const Status *status)
{
    guint changed = g_strv_length(status->changed);
    if (changed)
        call_say(call,
                 P_("%u file differs from the release; “verify” lists it.",
                    "%u files differ from the release; “verify” lists them.", changed),
                 changed);
    g_autoptr(GPtrArray) items = launcher_list_set_aside(launcher, NULL);
    guint count = items ? items->len : 0;
    call_set_number(call, "set_aside", count);
    if (count)
        call_say(call,
                 P_("%u file of yours is set aside; “set-aside” lists it.",
                    "%u files of yours are set aside; “set-aside” lists them.", count),
                 count);
}

static void report_options(Call *call, Launcher *launcher, const LaunchTable *table)
{
    const LaunchEntry *chosen = table ? launch_option_remembered(launcher, table) : NULL;
    json_t *options = json_array();
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    add_row(rows, chosen ? "  " LAUNCH_DEFAULT : "* " LAUNCH_DEFAULT, _("Usual start"));
    for (guint i = 0; table && i < table->options->len; i++) {
        const LaunchEntry *option = table->options->pdata[i];
        const char *title = launch_entry_title(option, launcher_language(launcher));
        g_autofree char *name =
            g_strconcat(chosen && option == chosen ? "* " : "  ", option->name, NULL);
        json_array_append_new(options,
                              json_pack("{s:s, s:s}", "name", option->name, "title", title));
        add_row(rows, name, title);
    }
    json_object_set_new(call_result(call), "options", options);
    call_set_text(call, "option", chosen ? chosen->name : LAUNCH_DEFAULT);
    if (rows->len > 1) {
        call_say(call, _("Launch options, for “play --option”:"));
        call_say_table(call, 0, rows);
    }
}

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    g_autoptr(Status) status =
        launcher ? launcher_status(launcher, call_progress(call), error) : NULL;
    if (!status)
        return FALSE;
    const Profile *profile = launcher_profile(launcher);
    g_auto(GStrv) accounts = launcher_accounts(launcher);
    call_set_text(call, "version", status->version);
    call_set_text(call, "channel", status->channel);
    call_set_text(call, "game", profile->id);
    call_set_text(call, "dir", status->dir);
    call_set_text(call, "installed_channel", status->installed_channel);
    call_set_flag(call, "private", status->private_channel);
    call_set_text(call, "pin", status->pin);
    call_set_text(call, "previous", status->previous);
    call_set_text(call, "manifest", status->manifest);
    call_set_number(call, "size", (gint64)status->size);
    call_set_flag(call, "unsupported", status->unsupported);
    call_set_flag(call, "expired", status->expired);
    call_set_texts(call, "changed", (const char *const *)status->changed);
    cli_set_components(call, status->components, launcher_language(launcher));
    call_set_text(call, "user", accounts[0]);
    call_set_texts(call, "accounts", (const char *const *)accounts);
    say_status(call, texts_get(profile->name, launcher_language(launcher)), status, accounts[0]);
    report_options(call, launcher, status->launch);
    cli_show_prerequisites(call, launcher, status->prerequisites);
    report_own_files(call, launcher, status);
    cli_pass_on_notices(call, launcher);
    return TRUE;
}

const Command cli_command_status = {
    .name = "status",
    .summary = N_("Show what is installed; never uses the network"),
    .examples = "outrider-cli status\noutrider-cli --json status",
    .run = run,
};
