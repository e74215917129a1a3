#include "gui/model/model_menu_entry.h"

#include "gui/model/model_dialog.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_private.h"

static void begin(Model *model, JobKind kind, GBytes *icon)
{
    Job *job = job_new(kind, NULL);
    job->icon = g_bytes_ref(icon);
    model_schedule(model, job);
}

void model_look_at_desktop(Model *model, GBytes *icon)
{
    /* A start from Steam or a shortcut is no time for the offer. */
    begin(model, model->opened_to_play ? JOB_LOOK_AT_DESKTOP : JOB_OFFER_MENU_ENTRY, icon);
}

void model_set_menu_entry(Model *model, gboolean wanted, GBytes *icon)
{
    const Message *shown = g_queue_peek_head(&model->messages);
    if (shown && shown->offers_menu_entry)
        model_dismiss_message(model);
    begin(model, wanted ? JOB_ADD_MENU_ENTRY : JOB_REMOVE_MENU_ENTRY, icon);
}

void model_after_menu_entry(Model *model, Job *job)
{
    model->menu_entry = job->menu_entry;
    if (job->error) {
        model_show_dialog(model, DIALOG_NONE);
        model_tell(model, TRUE, "%s", job->error->message);
    } else if (job->kind == JOB_ADD_MENU_ENTRY && model->dialog == DIALOG_NONE) {
        model_tell(model, FALSE, _("The game is now in your applications menu."));
    } else if (job->kind == JOB_OFFER_MENU_ENTRY && job->menu_entry == MENU_ENTRY_NEW) {
        /* Behind whatever else there is to tell. */
        Message *offer = g_new0(Message, 1);
        offer->text = g_strdup(_("Start the game from your applications menu?"));
        offer->offers_menu_entry = TRUE;
        g_queue_push_tail(&model->messages, offer);
    }
}
