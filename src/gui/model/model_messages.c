#include "gui/model/model_messages.h"

#include "gui/model/model_private.h"

#define MAX_MESSAGES 20
#define NOTICING_SECONDS 5
#define DECIDING_SECONDS 15 /* more, for a warning or an offer */
#define CHARACTERS_A_SECOND 12

void model_tell(Model *model, gboolean warning, const char *format, ...)
{
    Message *message = g_new0(Message, 1);
    message->warning = warning;
    va_list arguments;
    va_start(arguments, format);
    message->text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* A message that only confirms an action has been read by the time of the next. */
    const Message *shown = g_queue_peek_head(&model->messages);
    if (shown && (!shown->warning || model->messages.length >= MAX_MESSAGES))
        model_dismiss_message(model);
    g_queue_push_head(&model->messages, message);
}

guint message_seconds(const Message *message)
{
    guint reading = (guint)g_utf8_strlen(message->text, -1) / CHARACTERS_A_SECOND;
    gboolean asks = message->warning || message->offers_menu_entry;
    return NOTICING_SECONDS + reading + (asks ? DECIDING_SECONDS : 0);
}

void model_dismiss_message(Model *model)
{
    message_free(g_queue_pop_head(&model->messages));
}

void model_close_message(Model *model)
{
    const Message *shown = g_queue_peek_head(&model->messages);
    if (shown && shown->leads_to == DIALOG_SET_ASIDE)
        model_schedule(model, job_new(JOB_MARK_TOLD, NULL));
    model_dismiss_message(model);
}

static GList *find_message(const Model *model, Dialog leads_to)
{
    GList *link = model->messages.head;
    while (link && ((const Message *)link->data)->leads_to != leads_to)
        link = link->next;
    return link;
}

gboolean model_has_message(const Model *model, Dialog leads_to)
{
    return find_message(model, leads_to) != NULL;
}

void model_drop_messages(Model *model, Dialog leads_to)
{
    for (GList *link = find_message(model, leads_to); link; link = find_message(model, leads_to)) {
        message_free(link->data);
        g_queue_delete_link(&model->messages, link);
    }
}

static void hear_notice(Model *model, Notice *notice)
{
    const char *code = notice->code;
    /* The window shows these as states, for as long as they last. */
    if (g_str_equal(code, "expired") || g_str_equal(code, "retry") ||
        (model->offline && g_str_equal(code, "not-checked")))
        return;
    if (g_str_equal(code, "kept")) {
        g_free(model->left_behind);
        model->left_behind = g_steal_pointer(&notice->message);
        return;
    }
    if (!g_hash_table_add(model->heard, g_strdup(notice->message)))
        return;
    model_tell(model, TRUE, "%s", notice->message);
    Message *message = g_queue_peek_head(&model->messages);
    if (g_str_equal(code, "displaced"))
        message->leads_to = DIALOG_SET_ASIDE;
    else if (g_str_equal(code, "changed"))
        message->leads_to = DIALOG_REPAIR;
}

void model_hear_notices(Model *model, Job *job)
{
    for (;;) {
        g_autoptr(Notice) notice = progress_pop_notice(job->progress);
        if (!notice)
            return;
        hear_notice(model, notice);
    }
}
