#include "gui/model/model_channels.h"

#include "gui/model/model_dialog.h"
#include "gui/model/model_private.h"

static gboolean holds(GStrv names, const char *name)
{
    return names && g_strv_contains((const char *const *)names, name);
}

void model_set_tester(Model *model, const char *setting)
{
    model->tester_chosen = setting != NULL;
    model->tester = g_strcmp0(setting, "true") == 0;
}

gboolean model_is_tester(const Model *model)
{
    const Status *status = model->status;
    if (model->tester_chosen || !status)
        return model->tester;
    return !g_str_equal(status->channel, model->default_channel) ||
           (status->joined && status->joined[0]);
}

gboolean model_has_joined(const Model *model, const char *channel)
{
    return holds(model->status->joined, channel);
}

GStrv model_channel_choices(const Model *model)
{
    const Status *status = model->status;
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    for (GStrv name = status->channels; *name; name++) {
        /* Until the server has answered, the way back is taken on trust. */
        gboolean exists = model->public_channels ? holds(model->public_channels, *name)
                                                 : g_str_equal(*name, model->default_channel);
        if (exists || model_has_joined(model, *name) || g_str_equal(*name, status->channel))
            g_strv_builder_add(choices, *name);
    }
    return g_strv_builder_end(choices);
}

void model_show_channels(Model *model)
{
    model_show_dialog(model, DIALOG_CHANNELS);
    model_give_up(model, JOB_LIST_CHANNELS, NULL);
    model_schedule(model, job_new(JOB_LIST_CHANNELS, NULL));
}

void model_after_channel_list(Model *model, Job *job)
{
    if (!job->names)
        return;
    g_strfreev(model->public_channels);
    model->public_channels = g_steal_pointer(&job->names);
}

void model_choose_channel(Model *model, const char *name)
{
    if (g_str_equal(name, model->status->channel))
        model_show_dialog(model, DIALOG_NONE);
    else
        model_submit(model, job_new(JOB_CHOOSE_CHANNEL, name));
}

void model_join_channel(Model *model, const char *code)
{
    Job *join = job_new(JOB_JOIN_CHANNEL, NULL);
    join->secret = g_strdup(code);
    model_submit(model, join);
}

void model_leave_channel(Model *model, const char *name)
{
    model_show_dialog(model, DIALOG_NONE);
    model_run(model, job_new(JOB_LEAVE_CHANNEL, name));
}

void model_abandon_channel(Model *model)
{
    if (model->status->private_channel)
        model_leave_channel(model, model->status->channel);
    else
        model_run(model, job_new(JOB_CHOOSE_CHANNEL, model->default_channel));
}
