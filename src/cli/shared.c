#include "cli/shared.h"

#include "base/units.h"
#include "engine/folder.h"
#include "engine/log.h"
#include "engine/status.h"

static void mark_set_aside_told(gpointer launcher)
{
    launcher_mark_set_aside_told(launcher);
}

Launcher *cli_launcher(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher =
        launcher_new(call_value(call, "profile"), call_value(call, "dir"), clock_system, error);
    if (!launcher)
        return NULL;
    launcher_apply_language(launcher);
    launcher_start_log(launcher);

    const GPtrArray *warnings = launcher_profile(launcher)->warnings;
    for (guint i = 0; i < warnings->len; i++)
        progress_notice(call_progress(call), "profile", "%s", (const char *)warnings->pdata[i]);
    warnings = launcher_warnings(launcher);
    for (guint i = 0; i < warnings->len; i++)
        progress_notice(call_progress(call), "settings", "%s", (const char *)warnings->pdata[i]);
    launcher_repeat_set_aside_notices(launcher, call_progress(call));
    call_after_notice(call, "displaced", mark_set_aside_told, launcher_ref(launcher),
                      (GDestroyNotify)launcher_unref);

    const struct {
        Setting setting;
        const char *value;
    } overrides[] = {
        {SETTING_SPEED_LIMIT, call_value(call, "limit-rate")},
        {SETTING_PROXY, call_value(call, "proxy")},
        {SETTING_STRICT, call_has(call, "strict") ? "true" : NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(overrides); i++)
        if (overrides[i].value &&
            !launcher_override_setting(launcher, overrides[i].setting, overrides[i].value, error))
            return NULL;
    return g_steal_pointer(&launcher);
}

void cli_set_components(Call *call, const GPtrArray *states, const char *language)
{
    json_t *list = json_array();
    for (guint i = 0; states && i < states->len; i++) {
        const ComponentState *state = states->pdata[i];
        json_array_append_new(list, json_pack("{ss ss ss? sI sI sb sb}", "name", state->name,
                                              "title", component_state_title(state, language),
                                              "language", *state->language ? state->language : NULL,
                                              "size", (json_int_t)state->size, "download",
                                              (json_int_t)state->download, "installed",
                                              state->installed, "chosen", state->chosen));
    }
    json_object_set_new(call_result(call), "components", list);
}

void cli_say_components(Call *call, const Outcome *outcome)
{
    for (guint i = 0; outcome->components && i < outcome->components->len; i++) {
        const ComponentState *state = outcome->components->pdata[i];
        UnitsText size = units_size(state->size);
        if (state->chosen && !state->installed)
            call_say(call,
                     outcome->committed ? _("Added the component %s (%s).")
                                        : _("The component %s (%s) is to be added."),
                     state->name, size.text);
        else if (state->installed && !state->chosen)
            call_say(call,
                     outcome->committed ? _("Removed the component %s (%s).")
                                        : _("The component %s (%s) is to be removed."),
                     state->name, size.text);
    }
}

void cli_set_outcome(Call *call, const Outcome *outcome)
{
    static const char *const routes[] = {[ROUTE_NONE] = "none",
                                         [ROUTE_LOCAL] = "local",
                                         [ROUTE_PATCH] = "patch",
                                         [ROUTE_CHUNKS] = "chunks"};
    call_set_text(call, "version", outcome->version);
    call_set_text(call, "channel", outcome->channel);
    call_set_text(call, "from", outcome->from);
    call_set_flag(call, "needed", outcome->needed);
    call_set_flag(call, "committed", outcome->committed);
    call_set_flag(call, "pinned", outcome->pinned);
    call_set_text(call, "route", routes[outcome->route]);
    call_set_number(call, "files", outcome->files);
    call_set_number(call, "size", (gint64)outcome->size);
    call_set_number(call, "download_size", (gint64)outcome->download_size);
    call_set_number(call, "space_needed", (gint64)outcome->space_needed);
    call_set_number(call, "space_free", (gint64)outcome->space_free);
    call_set_texts(call, "changed", (const char *const *)outcome->changed);
    json_t *next =
        outcome->next_version
            ? json_pack("{s:s, s:s, s:b}", "version", outcome->next_version, "start",
                        units_iso(outcome->next_start).text, "ready", outcome->next_ready)
            : json_null();
    json_object_set_new(call_result(call), "next", next);
}

void cli_say_plan(Call *call, const Outcome *outcome)
{
    if (!outcome->needed) {
        call_say(call, _("The game is up to date: version %s on %s."), outcome->version,
                 outcome->channel);
        return;
    }
    gboolean same_version = g_strcmp0(outcome->from, outcome->version) == 0;
    if (!outcome->from || (same_version && !outcome->files))
        call_say(call, _("Version %s on %s can be installed."), outcome->version, outcome->channel);
    else if (same_version && !component_states_change(outcome->components))
        call_say(call, _("Some files of version %s on %s need to be restored."), outcome->version,
                 outcome->channel);
    else if (!same_version)
        call_say(call, _("Version %s on %s is available; %s is installed."), outcome->version,
                 outcome->channel, outcome->from);
    cli_say_components(call, outcome);
    call_say(call,
             outcome->route == ROUTE_CHUNKS
                 ? _("To download: at most %s. Disk space needed: %s; free: %s.")
                 : _("To download: %s. Disk space needed: %s; free: %s."),
             units_size(outcome->download_size).text, units_size(outcome->space_needed).text,
             units_size(outcome->space_free).text);
}

void cli_say_download(Call *call, const Outcome *outcome)
{
    call_say(call, _("Downloaded %s for a build of %s."),
             units_size(progress_read(call_progress(call)).downloaded).text,
             units_size(outcome->size).text);
}

void cli_say_next(Call *call, const Outcome *outcome)
{
    if (outcome->next_late)
        call_say(call,
                 outcome->next_ready ? _("Version %s is downloaded, and starts soon.")
                                     : _("Version %s starts soon."),
                 outcome->next_version);
    else if (outcome->next_version)
        call_say(call,
                 outcome->next_ready ? _("Version %s is downloaded, and starts on %s.")
                                     : _("Version %s starts on %s."),
                 outcome->next_version, units_moment(outcome->next_start).text);
}

void cli_pass_on_notices(Call *call, Launcher *launcher)
{
    Progress *progress = call_progress(call);
    g_autoptr(Status) status = launcher_status(launcher, progress, NULL);
    if (status && status->notice)
        progress_notice(progress, "notice", "%s", status->notice);
    if (!status || !status->maintenance_end)
        return;
    if (status->maintenance_start > clock_system())
        progress_notice(progress, "maintenance",
                        _("The game's servers will be down for maintenance from %s until %s."),
                        units_moment(status->maintenance_start).text,
                        units_moment(status->maintenance_end).text);
    else
        progress_notice(progress, "maintenance",
                        _("The game's servers are down for maintenance until %s."),
                        units_moment(status->maintenance_end).text);
}
