#include "gui/model/model_dialog.h"

#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

void model_submit(Model *model, Job *job)
{
    if (model->form.job || model->stopping) {
        job_free(job);
        return;
    }
    model_set_form_texts(model, NULL, NULL);
    model->form.unreachable = model->form.registered = FALSE;
    model_run(model, job);
    model->form.job = job;
}

void model_set_form_texts(Model *model, const char *error, const char *note)
{
    g_free(model->form.error);
    g_free(model->form.note);
    model->form.error = g_strdup(error);
    model->form.note = g_strdup(note);
}

void model_reset_form(Model *model)
{
    if (model->form.job && !job_needs_folder(model->form.job))
        progress_cancel(model->form.job->progress);
    model_set_form_texts(model, NULL, NULL);
    model->form = (Form){0};
}

void model_list_set_aside(Model *model)
{
    if (model->dialog != DIALOG_SETTINGS && model->dialog != DIALOG_SET_ASIDE)
        return;
    model_give_up(model, JOB_LIST_SET_ASIDE, NULL);
    model_schedule(model, job_new(JOB_LIST_SET_ASIDE, NULL));
}

void model_show_dialog(Model *model, Dialog dialog)
{
    if (dialog == model->dialog)
        return;
    model_reset_form(model);
    model->play_after_sign_in = FALSE;
    model->dialog = dialog;
    if (dialog == DIALOG_SET_ASIDE && model_has_message(model, dialog)) {
        model_schedule(model, job_new(JOB_MARK_TOLD, NULL));
        model_drop_messages(model, dialog);
    }
    g_clear_pointer(&model->set_aside_error, g_free);
    model_list_set_aside(model);
}

void model_leave_dialog(Model *model)
{
    model_show_dialog(model,
                      model->dialog == DIALOG_DELETE_SET_ASIDE ? DIALOG_SET_ASIDE : DIALOG_NONE);
}

void model_show_article(Model *model, guint index)
{
    model->article = index;
    model_show_dialog(model, DIALOG_ARTICLE);
}
