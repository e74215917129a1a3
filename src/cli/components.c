#include "engine/components.h"

#include "base/units.h"
#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/status.h"
#include "term/call.h"

/* Those of the release that `play` would bring; without a connection, of the installed one. */
static GPtrArray *list_offered(Call *call, Launcher *launcher, Status *status, GError **error)
{
    const UpdateOptions options = {
        .dry_run = TRUE,
        .keep_pin = TRUE,
        .wait = status->version ? UPDATE_WAIT_BRIEFLY : UPDATE_WAIT_NORMAL,
    };
    g_autoptr(GError) cause = NULL;
    g_autoptr(Outcome) outcome = launcher_update(launcher, &options, call_progress(call), &cause);
    if (outcome)
        return g_steal_pointer(&outcome->components);
    if (!status->version || !fail_is(cause, FAIL_NETWORK)) {
        fail_with(error, &cause);
        return NULL;
    }
    progress_notice(call_progress(call), "not-checked", _("This list may be out of date. %s"),
                    cause->message);
    return status->components ? g_ptr_array_ref(status->components) : component_states_new();
}

static gboolean fail_unknown(const GPtrArray *offered, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < offered->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((const ComponentState *)offered->pdata[i])->name);
    if (!offered->len)
        return fail(error, FAIL_USAGE, _("There is no component “%s”: this game has none."), name);
    return fail(error, FAIL_USAGE, _("There is no component “%s”. Choose one of: %s."), name,
                names->str);
}

static gboolean choose(Call *call, Launcher *launcher, const GPtrArray *offered, gboolean adds,
                       GError **error)
{
    const char *const names[] = {call_argument(call, 1), NULL};
    ComponentState *state = (ComponentState *)component_states_find(offered, names[0]);
    if (!state)
        return fail_unknown(offered, names[0], error);
    state->chosen = adds;
    return launcher_choose_components(launcher, adds ? names : NULL, adds ? NULL : names,
                                      call_progress(call), error);
}

static const char *state_text(const ComponentState *state)
{
    if (state->chosen)
        return state->installed ? _("installed") : _("to be added");
    return state->installed ? _("to be removed") : _("left out");
}

static void show(Call *call, Launcher *launcher, const GPtrArray *offered, const char *pin)
{
    const char *language = launcher_language(launcher);
    cli_set_components(call, offered, language);
    if (!offered->len) {
        call_say(call, _("This game has no components."));
        return;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    const char *heading[] = {_("Component"), _("State"), _("Size"), _("Download"), "", NULL};
    g_ptr_array_add(rows, g_strdupv((GStrv)heading));
    for (guint i = 0; i < offered->len; i++) {
        const ComponentState *state = offered->pdata[i];
        UnitsText size = units_size(state->size), download = units_size(state->download);
        const char *title = state->title ? component_state_title(state, language) : "";
        const char *row[] = {state->name, state_text(state), size.text, download.text, title, NULL};
        g_ptr_array_add(rows, g_strdupv((GStrv)row));
    }
    call_say_table(call, 0, rows);
    if (!component_states_change(offered))
        return;
    if (pin)
        call_say(call, _("Run “play” or “update --version %s” to make these changes."), pin);
    else
        call_say(call, _("Run “update” or “play” to make these changes."));
}

static gboolean run(Call *call, GError **error)
{
    const char *verb = call_argument(call, 0);
    gboolean adds = g_strcmp0(verb, "add") == 0;
    if (verb && ((!adds && !g_str_equal(verb, "remove")) || !call_argument(call, 1)))
        return fail(error, FAIL_USAGE,
                    _("Give “add NAME” or “remove NAME”, or nothing to list the components."));
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    g_autoptr(Status) status =
        launcher ? launcher_status(launcher, call_progress(call), error) : NULL;
    g_autoptr(GPtrArray) offered = status ? list_offered(call, launcher, status, error) : NULL;
    if (!offered || (verb && !choose(call, launcher, offered, adds, error)))
        return FALSE;
    show(call, launcher, offered, status->pin);
    return TRUE;
}

const Command cli_command_components = {
    .name = "components",
    .arguments = "[add|remove [NAME]]",
    .summary = N_("List the game's optional parts, or choose them for the next update"),
    .description = N_("Until you add or remove a component, it is installed if the studio made it "
                      "a default or if it is for your language."),
    .examples = "outrider-cli components\n"
                "outrider-cli components add voice-ru\n"
                "outrider-cli components remove hd-art",
    .run = run,
};
