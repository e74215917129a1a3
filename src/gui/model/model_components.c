#include "gui/model/model_components.h"

#include "base/units.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

GPtrArray *model_components(const Model *model)
{
    const Outcome *outcome = model->outcome;
    if (!model->status)
        return NULL;
    /* An outcome tells what was installed before it, so the status knows its release better. */
    GPtrArray *states = outcome && g_strcmp0(outcome->version, model->status->version) != 0
                            ? outcome->components
                            : model->status->components;
    return states && states->len ? states : NULL;
}

static ComponentSet lacking_for(const GPtrArray *states, const char *language)
{
    ComponentSet lacking = 0;
    for (guint i = 0; states && i < states->len; i++) {
        const ComponentState *state = states->pdata[i];
        if (!state->installed && g_str_equal(state->language, language))
            lacking |= component_bit(i);
    }
    return lacking;
}

ComponentForm model_component_form(const Model *model)
{
    GPtrArray *states = model_components(model);
    ComponentForm form = {states ? g_ptr_array_ref(states) : component_states_new()};
    if (model->dialog == DIALOG_LANGUAGE_COMPONENTS) {
        form.shown = form.chosen = lacking_for(states, model->offered_language);
        return form;
    }
    for (guint i = 0; i < form.offered->len; i++) {
        form.shown |= component_bit(i);
        form.chosen |= ((ComponentState *)form.offered->pdata[i])->chosen ? component_bit(i) : 0;
    }
    return form;
}

gboolean component_form_is_edited(const ComponentForm *form)
{
    for (guint i = 0; i < form->offered->len; i++)
        if (!((ComponentState *)form->offered->pdata[i])->chosen !=
            !(form->chosen & component_bit(i)))
            return TRUE;
    return FALSE;
}

typedef struct {
    gint64 download, needed, freed;
} ChoiceCosts;

/* A first install's plan has the components that were chosen when it was made. */
static ChoiceCosts add_up(const Model *model, const ComponentForm *form)
{
    gboolean is_first = !model_is_installed(model) && !model_is_installing(model) && model->outcome;
    ChoiceCosts costs = {0};
    if (is_first)
        costs = (ChoiceCosts){(gint64)model->outcome->download_size,
                              (gint64)model->outcome->space_needed};
    for (guint i = 0; i < form->offered->len; i++) {
        const ComponentState *state = form->offered->pdata[i];
        int change = ((form->chosen & component_bit(i)) != 0) -
                     (is_first ? state->chosen : state->installed);
        if (!(form->shown & component_bit(i)))
            continue;
        if (change < 0 && !is_first) {
            costs.freed += (gint64)state->size;
        } else {
            costs.download += change * (gint64)state->download;
            costs.needed += change * (gint64)state->size;
        }
    }
    return costs;
}

char *model_component_costs(const Model *model, const ComponentForm *form, gboolean *fits)
{
    ChoiceCosts costs = add_up(model, form);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    if (costs.needed > 0) {
        UnitsText download = units_size((guint64)MAX(costs.download, 0));
        g_ptr_array_add(parts, g_strdup_printf(_("%s to download"), download.text));
        g_ptr_array_add(parts,
                        g_strdup_printf(_("%s needed"), units_size((guint64)costs.needed).text));
    }
    if (costs.freed > 0)
        g_ptr_array_add(parts,
                        g_strdup_printf(_("%s to remove"), units_size((guint64)costs.freed).text));
    g_ptr_array_add(parts,
                    g_strdup_printf(_("%s free"), units_size(model->status->free_space).text));
    *fits = costs.needed <= 0 || (guint64)costs.needed <= model->status->free_space;
    return g_strjoinv("  ·  ", (GStrv)parts->pdata);
}

void model_choose_components(Model *model, const ComponentForm *form)
{
    gboolean for_language = model->dialog == DIALOG_LANGUAGE_COMPONENTS;
    g_autoptr(GStrvBuilder) added = g_strv_builder_new(), removed = g_strv_builder_new();
    gboolean begins = model->dialog == DIALOG_COMPONENTS;
    /*
     * What the player has not touched stays unsaid, and so follows the studio and the language. But
     * a language that they confirm for a first install must outlast a change of the window's.
     */
    for (guint i = 0; i < form->offered->len; i++) {
        const ComponentState *state = form->offered->pdata[i];
        gboolean chosen = (form->chosen & component_bit(i)) != 0;
        gboolean is_said =
            for_language || chosen != state->chosen || (begins && chosen && *state->language);
        if ((form->shown & component_bit(i)) && is_said)
            g_strv_builder_add(chosen ? added : removed, state->name);
    }
    g_autoptr(Job) job = job_new(JOB_CHOOSE_COMPONENTS, NULL);
    job->names = g_strv_builder_end(added);
    job->other_names = g_strv_builder_end(removed);
    gboolean changes = job->names[0] || job->other_names[0];
    gboolean declines = for_language && !job->names[0];
    job->then_update =
        !declines && (begins || model_is_installed(model) || model_is_installing(model));
    model_show_dialog(model,
                      declines && model->offered_in_settings ? DIALOG_SETTINGS : DIALOG_NONE);
    if (changes)
        model_run(model, g_steal_pointer(&job));
    else if (begins)
        model_run(model, job_new(JOB_UPDATE, NULL));
}

void model_decline_components(Model *model)
{
    if (model->dialog == DIALOG_COMPONENTS) {
        model->play_when_ready = FALSE;
        model_show_dialog(model, DIALOG_NONE);
        return;
    }
    ComponentForm form = model_component_form(model);
    form.chosen = 0;
    model_choose_components(model, &form);
    g_ptr_array_unref(form.offered);
}

void model_install(Model *model)
{
    /* A folder that holds the game, or a part of its download, has had the choice made. */
    gboolean asks = model_components(model) && !model->status->partial && model->outcome &&
                    !model->play_when_ready && model->outcome->route != ROUTE_LOCAL;
    if (asks)
        model_show_dialog(model, DIALOG_COMPONENTS);
    else
        model_run(model, job_new(JOB_UPDATE, NULL));
}

void model_offer_language(Model *model, const char *language)
{
    if (!lacking_for(model_components(model), language))
        return;
    model->offered_language = g_intern_string(language);
    model->offered_in_settings = model->dialog == DIALOG_SETTINGS;
    if (model_is_installed(model) || model_is_installing(model))
        model_show_dialog(model, DIALOG_LANGUAGE_COMPONENTS);
    else if (!model->work)
        model_check(model, TRUE);
}

static void mark_chosen(const GPtrArray *states, GStrv names, gboolean chosen)
{
    for (GStrv name = names; name && *name; name++) {
        ComponentState *state = (ComponentState *)component_states_find(states, *name);
        if (state)
            state->chosen = chosen;
    }
}

void model_after_choosing_components(Model *model, Job *job)
{
    if (job->error) {
        model_tell(model, TRUE, "%s", job->error->message);
    } else if (model->outcome) {
        mark_chosen(model->outcome->components, job->names, TRUE);
        mark_chosen(model->outcome->components, job->other_names, FALSE);
    }
    gboolean updates = job->then_update && !job->error;
    if (model->pause && (updates || job->then_resume))
        model_resume(model);
    else if (updates)
        model_run(model, job_new(JOB_UPDATE, NULL));
    else
        model_check(model, TRUE);
}
