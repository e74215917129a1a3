#include "gui/model/model_prerequisites.h"

#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_private.h"

static void offered_free(gpointer data)
{
    Offered *item = data;
    g_ptr_array_unref(item->owner);
    g_free(item->error);
    g_free(item);
}

/* Offers those whose state is `most` or less. FALSE when there are none. */
static gboolean offer_up_to(Model *model, PrerequisiteState most, gboolean with_token)
{
    GPtrArray *all = model->status ? model->status->prerequisites : NULL;
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(offered_free);
    for (guint i = 0; all && i < all->len; i++) {
        const Prerequisite *prerequisite = all->pdata[i];
        if (prerequisite->state > most)
            continue;
        Offered *item = g_new(Offered, 1);
        *item = (Offered){prerequisite, g_ptr_array_ref(all)};
        g_ptr_array_add(items, item);
    }
    if (!items->len)
        return FALSE;
    g_clear_pointer(&model->offered, g_ptr_array_unref);
    model->offered = g_steal_pointer(&items);
    model->offered_with_token = with_token;
    model_show_dialog(model, DIALOG_PREREQUISITES);
    return TRUE;
}

void model_offer_prerequisites(Model *model, gboolean with_token)
{
    /* Another launcher may have installed them in the moment since. */
    if (!offer_up_to(model, PREREQUISITE_DUE, with_token))
        model_play(model, with_token);
}

void model_offer_prerequisites_again(Model *model)
{
    if (!offer_up_to(model, PREREQUISITE_SKIPPED, TRUE))
        offer_up_to(model, PREREQUISITE_INSTALLED, TRUE);
}

static Offered *find_by_state(const Model *model, OfferedState state)
{
    for (guint i = 0; model->offered && i < model->offered->len; i++)
        if (((const Offered *)model->offered->pdata[i])->state == state)
            return model->offered->pdata[i];
    return NULL;
}

static Offered *find_by_job(const Model *model, const Job *job)
{
    for (guint i = 0; job && job->kind == JOB_PREREQUISITE && i < model->offered->len; i++) {
        Offered *item = model->offered->pdata[i];
        if (g_str_equal(item->prerequisite->id, job->subject))
            return item;
    }
    return NULL;
}

gboolean model_can_install_prerequisites(const Model *model)
{
    return find_by_state(model, OFFERED_WAITING) || find_by_state(model, OFFERED_FAILED);
}

const Offered *model_running_prerequisite(const Model *model)
{
    return find_by_job(model, model_current(model));
}

static void run_next(Model *model)
{
    const Offered *next = find_by_state(model, OFFERED_WAITING);
    if (next) {
        progress_estimate_start(&model->estimate, PHASE_COPY);
        model_schedule(model, job_new(JOB_PREREQUISITE, next->prerequisite->id));
    } else if (find_by_state(model, OFFERED_FAILED) ||
               find_by_state(model, OFFERED_NEEDS_RESTART)) {
        model_show_dialog(model, DIALOG_PREREQUISITES);
    } else {
        model_waive_prerequisites(model, FALSE);
    }
}

void model_install_prerequisites(Model *model)
{
    if (!model_can_install_prerequisites(model) || model_running_prerequisite(model))
        return;
    for (Offered *item = NULL; (item = find_by_state(model, OFFERED_FAILED));) {
        item->state = OFFERED_WAITING;
        g_clear_pointer(&item->error, g_free);
    }
    const Job *current = model_current(model);
    if (current && job_can_pause(current))
        model_pause(model, current);
    run_next(model);
}

void model_after_prerequisite(Model *model, Job *job)
{
    Offered *item = find_by_job(model, job);
    if (!item)
        return;
    item->error = job->error ? g_strdup(job->error->message) : NULL;
    item->state = job->error          ? OFFERED_FAILED
                  : job->needs_reboot ? OFFERED_NEEDS_RESTART
                                      : OFFERED_INSTALLED;
    if (!progress_is_cancelled(job->progress))
        run_next(model);
}

void model_stop_prerequisites(Model *model)
{
    if (model->queued && model->queued->kind == JOB_PREREQUISITE)
        model_stop_work(model);
    model_give_up(model, JOB_PREREQUISITE, NULL);
}

void model_waive_prerequisites(Model *model, gboolean for_good)
{
    for (guint i = 0; i < model->offered->len; i++) {
        const Offered *item = model->offered->pdata[i];
        g_ptr_array_add(model->waived, g_strdup(item->prerequisite->id));
        if (for_good)
            model_schedule(model, job_new(JOB_SKIP_PREREQUISITE, item->prerequisite->id));
    }
    if (model->dialog == DIALOG_PREREQUISITES)
        model_show_dialog(model, DIALOG_NONE);
    model_play(model, model->offered_with_token);
}
