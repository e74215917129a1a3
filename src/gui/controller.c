#include "gui/controller.h"

#include "engine/desktop.h"
#include "gui/model/model_channels.h"
#include "gui/model/model_clock.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_components.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_results.h"

#define POLL_MILLISECONDS 100
#define LONGEST_SLEEP_SECONDS 3600

struct _OutriderController {
    GObject parent;
    Launcher *launcher;
    Model *model;
    ViewState *view_state;
    GMutex saving; /* for the settings file, the schedule and the menu entry */
    gboolean started;
    guint flush_source, poll_source, wake_source;
};

G_DEFINE_FINAL_TYPE(OutriderController, outrider_controller, G_TYPE_OBJECT)

static gint64 unix_now(void)
{
    return clock_system();
}

static void run_job(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    OutriderController *self = source;
    Job *job = data;
    gboolean saves = job->kind == JOB_SAVE_SETTING || job->icon;
    g_autoptr(GMutexLocker) locker = saves ? g_mutex_locker_new(&self->saving) : NULL;
    job_run(job, self->launcher);
    g_clear_pointer(&locker, g_mutex_locker_free);
    g_task_return_boolean(task, TRUE);
}

/* A thread of its own, as one of the pool could not get its priority back. */
static gpointer run_download(gpointer data)
{
    g_autoptr(GTask) task = data;
    desktop_yield_thread();
    run_job(task, g_task_get_source_object(task), g_task_get_task_data(task), NULL);
    return NULL;
}

static void on_job_done(GObject *source, GAsyncResult *result, gpointer job)
{
    model_finish(outrider_controller_edit(OUTRIDER_CONTROLLER(source)), job);
}

static gboolean on_poll(gpointer self)
{
    model_poll(outrider_controller_edit(self), g_get_monotonic_time());
    return G_SOURCE_CONTINUE;
}

static void on_wake(gpointer data)
{
    OutriderController *self = data;
    self->wake_source = 0;
    model_wake(outrider_controller_edit(self));
}

static void start_jobs(OutriderController *self)
{
    for (Job *job = model_take_job(self->model); job; job = model_take_job(self->model)) {
        g_autoptr(GTask) task = g_task_new(self, NULL, on_job_done, job);
        g_task_set_task_data(task, job, NULL);
        if (job_can_pause(job) || job->kind == JOB_PREDOWNLOAD)
            g_thread_unref(g_thread_new("download", run_download, g_steal_pointer(&task)));
        else
            g_task_run_in_thread(task, run_job);
    }
}

static void set_timers(OutriderController *self)
{
    if (!model_current(self->model))
        g_clear_handle_id(&self->poll_source, g_source_remove);
    else if (!self->poll_source)
        self->poll_source = g_timeout_add(POLL_MILLISECONDS, on_poll, self);

    g_clear_handle_id(&self->wake_source, g_source_remove);
    gint64 wake = model_next_wake(self->model);
    if (wake) {
        gint64 seconds = CLAMP(wake - self->model->now, 0, LONGEST_SLEEP_SECONDS);
        self->wake_source = g_timeout_add_once((guint)seconds * 1000, on_wake, self);
    }
}

static gboolean flush(gpointer data)
{
    OutriderController *self = data;
    self->flush_source = 0;
    if (self->started) {
        start_jobs(self);
        set_timers(self);
    }
    view_state_free(self->view_state);
    self->view_state = view_state_new(self->model);
    g_signal_emit_by_name(self, "changed");
    return G_SOURCE_REMOVE;
}

Model *outrider_controller_edit(OutriderController *self)
{
    /* Ahead of input, so that what is typed next reaches the dialog that this change opens. */
    if (!self->flush_source)
        self->flush_source = g_idle_add_full(G_PRIORITY_HIGH, flush, self, NULL);
    self->model->now = unix_now();
    return self->model;
}

OutriderController *outrider_controller_new(Launcher *launcher)
{
    OutriderController *self = g_object_new(OUTRIDER_TYPE_CONTROLLER, NULL);
    self->launcher = launcher_ref(launcher);
    self->model = model_new(launcher_profile(launcher)->channel, unix_now());
    g_autofree char *tester = launcher_setting(launcher, SETTING_TESTER);
    model_set_tester(self->model, tester);
    const GPtrArray *warnings = launcher_warnings(launcher);
    for (guint i = warnings->len; i-- > 0;)
        model_tell(self->model, TRUE, "%s", (const char *)warnings->pdata[i]);
    self->view_state = view_state_new(self->model);
    return self;
}

void outrider_controller_start(OutriderController *self)
{
    self->started = TRUE;
    start_jobs(self);
    set_timers(self);
}

Launcher *outrider_controller_launcher(OutriderController *self)
{
    return self->launcher;
}

const Profile *outrider_controller_profile(OutriderController *self)
{
    return launcher_profile(self->launcher);
}

const char *outrider_controller_text(OutriderController *self, const Texts *texts)
{
    return texts_get(texts, launcher_language(self->launcher));
}

const Model *outrider_controller_model(OutriderController *self)
{
    return self->model;
}

const ViewState *outrider_controller_view_state(OutriderController *self)
{
    return self->view_state;
}

gboolean outrider_controller_set(OutriderController *self, Setting setting, const char *value,
                                 GError **error)
{
    g_autofree char *before = launcher_setting(self->launcher, setting);
    if (g_str_equal(before ? before : "", value))
        return TRUE;
    const char *language = launcher_language(self->launcher);
    if (!launcher_override_setting(self->launcher, setting, value, error))
        return FALSE;

    Model *model = outrider_controller_edit(self);
    Job *save = job_new(JOB_SAVE_SETTING, NULL);
    save->setting = setting;
    model_run(model, save);
    if (setting == SETTING_LANGUAGE) {
        launcher_apply_language(self->launcher);
        model_language_changed(model);
        if (!g_str_equal(language, launcher_language(self->launcher)))
            model_offer_language(model, launcher_language(self->launcher));
    } else if (setting == SETTING_PROXY) {
        model_proxy_changed(model);
    } else if (setting == SETTING_TESTER) {
        model_set_tester(model, value);
    }
    return TRUE;
}

void outrider_controller_watch(OutriderController *self, gpointer widget, GCallback update)
{
    g_signal_connect_object(self, "changed", update, widget, G_CONNECT_SWAPPED);
    ((void (*)(gpointer))update)(widget);
}

static void outrider_controller_finalize(GObject *object)
{
    OutriderController *self = OUTRIDER_CONTROLLER(object);
    g_clear_handle_id(&self->flush_source, g_source_remove);
    g_clear_handle_id(&self->poll_source, g_source_remove);
    g_clear_handle_id(&self->wake_source, g_source_remove);
    view_state_free(self->view_state);
    model_free(self->model);
    launcher_unref(self->launcher);
    g_mutex_clear(&self->saving);
    G_OBJECT_CLASS(outrider_controller_parent_class)->finalize(object);
}

static void outrider_controller_class_init(OutriderControllerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = outrider_controller_finalize;
    g_signal_new("changed", OUTRIDER_TYPE_CONTROLLER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void outrider_controller_init(OutriderController *self)
{
    g_mutex_init(&self->saving);
}
