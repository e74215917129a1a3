#include "gui/model/model_set_aside.h"

#include "base/units.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_private.h"

#include <string.h>

static gboolean same_list(const GPtrArray *one, const GPtrArray *other)
{
    gboolean same = one && other && one->len == other->len;
    for (guint i = 0; same && i < one->len; i++) {
        const SetAside *a = one->pdata[i], *b = other->pdata[i];
        same = g_str_equal(a->location, b->location) && a->size == b->size;
    }
    return same;
}

void model_after_set_aside_list(Model *model, Job *job)
{
    /* A list with nothing new must not take the keyboard's focus from its buttons. */
    if (progress_is_cancelled(job->progress) || same_list(model->set_aside, job->set_aside))
        return;
    if (job->error) {
        g_free(model->set_aside_error);
        model->set_aside_error = g_strdup(job->error->message);
    }
    g_clear_pointer(&model->set_aside, g_ptr_array_unref);
    model->set_aside = g_steal_pointer(&job->set_aside);
    model->set_aside_serial++;
}

void model_ask_to_delete(Model *model, const char *name)
{
    if (!model->set_aside || (name && !model_find_set_aside(model, name)))
        return;
    g_free(model->to_delete);
    model->to_delete = g_strdup(name);
    /* The question names what is listed now, so a listing under way must not change that. */
    model_give_up(model, JOB_LIST_SET_ASIDE, NULL);
    model_show_dialog(model, DIALOG_DELETE_SET_ASIDE);
}

/* Each commit sets aside into a new folder, so these hold nothing that was not listed. */
static GStrv listed_folders(const GPtrArray *files)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *name = ((const SetAside *)files->pdata[i])->name;
        g_hash_table_add(folders, g_strndup(name, strcspn(name, "/")));
    }
    g_autofree gpointer *names = g_hash_table_get_keys_as_array(folders, NULL);
    return g_strdupv((GStrv)names);
}

void model_delete_set_aside(Model *model)
{
    Job *job = job_new(JOB_DELETE_SET_ASIDE, NULL);
    job->names = model->to_delete ? g_strdupv((char *[]){model->to_delete, NULL})
                                  : listed_folders(model->set_aside);
    model_leave_dialog(model);
    model_run(model, job);
}

const SetAside *model_find_set_aside(const Model *model, const char *name)
{
    for (guint i = 0; model->set_aside && i < model->set_aside->len; i++) {
        const SetAside *file = model->set_aside->pdata[i];
        if (g_str_equal(file->name, name))
            return file;
    }
    return NULL;
}

char *model_set_aside_summary(const Model *model)
{
    guint count = model->set_aside->len;
    guint64 size = 0;
    for (guint i = 0; i < count; i++)
        size += ((const SetAside *)model->set_aside->pdata[i])->size;
    return g_strdup_printf(P_("%u file, %s", "%u files, %s", count), count, units_size(size).text);
}
