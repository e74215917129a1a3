#include "cli/prerequisites.h"

#include "cli/commands.h"
#include "cli/shared.h"
#include "term/question.h"
#include "term/text.h"

static const char *title_of(Launcher *launcher, const Prerequisite *prerequisite)
{
    return texts_get(prerequisite->title, launcher_language(launcher));
}

void cli_show_prerequisites(Call *call, Launcher *launcher, const GPtrArray *prerequisites)
{
    static const struct {
        const char *word, *text;
    } states[] = {
        [PREREQUISITE_DUE] = {"due", N_("to be installed")},
        [PREREQUISITE_SKIPPED] = {"skipped", N_("skipped")},
        [PREREQUISITE_INSTALLED] = {"installed", N_("already installed")},
    };
    json_t *list = json_array();
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; prerequisites && i < prerequisites->len; i++) {
        const Prerequisite *one = prerequisites->pdata[i];
        const char *title = title_of(launcher, one);
        json_array_append_new(list, json_pack("{s:s, s:s, s:s?, s:b, s:s}", "name", one->name,
                                              "title", title, "version", one->version, "elevate",
                                              one->elevate, "state", states[one->state].word));
        const char *row[] = {one->name, title, _(states[one->state].text), NULL};
        g_ptr_array_add(rows, g_strdupv((GStrv)row));
    }
    json_object_set_new(call_result(call), "prerequisites", list);
    if (rows->len) {
        call_say(call, _("Programs that the game needs:"));
        call_say_table(call, 2, rows);
    }
}

static gboolean install(Call *call, Launcher *launcher, const Prerequisite *prerequisite,
                        gboolean *restart, GError **error)
{
    PrerequisiteRun run = {.on_terminal = TRUE};
    const char *title = title_of(launcher, prerequisite);
    call_say(call, _("Installing “%s”…"), title);
    call_hide_progress(call);
    Progress *progress = call_progress(call);
    g_autoptr(GError) cause = NULL;
    if (!launcher_install_prerequisite(launcher, prerequisite->id, &run, progress, &cause))
        return fail_is(cause, FAIL_CANCELLED)
                   ? fail_with(error, &cause)
                   : fail(error, cause->code, _("Could not install “%s”. %s"), title,
                          cause->message);
    if (run.restart)
        progress_notice(progress, "restart-needed",
                        _("“%s” is installed. Restart the computer to finish; the game may not "
                          "work until then."),
                        title);
    *restart |= run.restart;
    return TRUE;
}

static gboolean ask_consent(Call *call, Launcher *launcher, const Prerequisite *prerequisite,
                            gboolean *agreed, GError **error)
{
    g_autofree char *title = text_harmless(title_of(launcher, prerequisite));
    g_autofree char *question = g_strdup_printf(
        prerequisite->elevate ? _("The game needs “%s”. Install it now, as administrator?")
                              : _("The game needs “%s”. Install it now?"),
        title);
    return call_ask(call, question, TRUE, agreed, error);
}

/* *in_doubt says that the game may not work. */
static gboolean offer(Call *call, Launcher *launcher, const Prerequisite *prerequisite,
                      gboolean *in_doubt, GError **error)
{
    gboolean agreed = call_has(call, "install-prerequisites");
    if (!agreed && call_can_ask(call) && !ask_consent(call, launcher, prerequisite, &agreed, error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    if (agreed && install(call, launcher, prerequisite, in_doubt, &cause))
        return TRUE;
    if (fail_is(cause, FAIL_CANCELLED))
        return fail_with(error, &cause);
    *in_doubt = TRUE;
    if (cause)
        progress_notice(call_progress(call), "prerequisite-failed", "%s", cause->message);
    else
        progress_notice(call_progress(call), "prerequisite-due",
                        _("The game may not work without “%s”. Run “prerequisites install”, or "
                          "“prerequisites skip” if this computer has it."),
                        title_of(launcher, prerequisite));
    return TRUE;
}

gboolean cli_offer_prerequisites(Call *call, Launcher *launcher, const GPtrArray *prerequisites,
                                 GError **error)
{
    g_autoptr(GPtrArray) due = prerequisites_due(prerequisites);
    gboolean in_doubt = FALSE, go_on = TRUE;
    for (guint i = 0; i < due->len; i++)
        if (!offer(call, launcher, due->pdata[i], &in_doubt, error))
            return FALSE;
    if (in_doubt && call_can_ask(call) && !call_has(call, "install-prerequisites") &&
        !call_ask(call, _("Start the game anyway?"), TRUE, &go_on, error))
        return FALSE;
    return go_on || fail(error, FAIL_CANCELLED, _("The game was not started."));
}

/* With no name: all that are not installed. */
static GPtrArray *choose(const GPtrArray *prerequisites, const char *name, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; prerequisites && i < prerequisites->len; i++) {
        Prerequisite *one = prerequisites->pdata[i];
        if (name ? g_ascii_strcasecmp(one->name, name) == 0 : one->state != PREREQUISITE_INSTALLED)
            g_ptr_array_add(chosen, one);
    }
    if (name && !chosen->len)
        return fail_null(error, FAIL_USAGE,
                         _("The game needs no program named “%s”. “prerequisites” lists them."),
                         name);
    return g_steal_pointer(&chosen);
}

static gboolean act(Call *call, Launcher *launcher, gboolean installs, GError **error)
{
    g_autoptr(Status) status = launcher_status(launcher, call_progress(call), error);
    if (status && !status->version)
        return fail(error, FAIL_USAGE, _("The game is not installed. Run “update” first."));
    g_autoptr(GPtrArray) chosen =
        status ? choose(status->prerequisites, call_argument(call, 1), error) : NULL;
    gboolean restart = FALSE;
    for (guint i = 0; chosen && i < chosen->len; i++) {
        const Prerequisite *one = chosen->pdata[i];
        if (!(installs ? install(call, launcher, one, &restart, error)
                       : launcher_skip_prerequisite(launcher, one->id, error)))
            return FALSE;
        call_set_flag(call, "restart", restart);
    }
    return chosen != NULL;
}

static gboolean run(Call *call, GError **error)
{
    const char *verb = call_argument(call, 0);
    gboolean installs = g_strcmp0(verb, "install") == 0;
    if (verb && !installs && !g_str_equal(verb, "skip"))
        return fail(error, FAIL_USAGE, _("After “prerequisites”, write “install” or “skip”."));
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    call_set_flag(call, "restart", FALSE);
    if (!launcher || (verb && !act(call, launcher, installs, error)))
        return FALSE;
    g_autoptr(Status) status = launcher_status(launcher, call_progress(call), error);
    if (!status)
        return FALSE;
    cli_show_prerequisites(call, launcher, status->prerequisites);
    if (!status->version)
        call_say(call, _("The game is not installed. Run “update” first."));
    else if (!status->prerequisites || !status->prerequisites->len)
        call_say(call, _("The game needs no other programs."));
    return TRUE;
}

const Command cli_command_prerequisites = {
    .name = "prerequisites",
    .arguments = "[install|skip [NAME]]",
    .summary = N_("List, install or skip the other programs that the game needs"),
    .description = N_("“install” runs, without asking, each installer that has not succeeded yet, "
                      "or the named one even if it has. After “skip”, “play” does not offer this "
                      "version of them again."),
    .examples = "outrider-cli prerequisites\n"
                "outrider-cli prerequisites install\n"
                "outrider-cli prerequisites skip vcredist",
    .run = run,
};
