#include "gui/desktop_link.h"

#include "gui/model/model_menu_entry.h"
#include "gui/model/out_of_sight.h"
#include "gui/widgets/widgets.h"

struct _OutriderDesktopLink {
    GObject parent;
    GtkWindow *window;
    OutriderController *controller;
    Activity *activity;
    OutOfSight sight;
};

G_DEFINE_FINAL_TYPE(OutriderDesktopLink, outrider_desktop_link, G_TYPE_OBJECT)

static void update(OutriderDesktopLink *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    gboolean seen = gtk_window_is_active(self->window);
    out_of_sight_follow(&self->sight, model, view_state, seen);
    activity_show(self->activity, self->sight.state, self->sight.fraction);
    activity_keep_awake(self->activity, self->sight.awake);
    if (self->sight.ending == ENDING_READY)
        activity_notify_ready(self->activity, model->status->version);
    else if (self->sight.ending == ENDING_FAILED)
        activity_notify(self->activity, view_state->title);
    else if (seen || model->stopping || view_state->state == STATE_RUNNING)
        activity_notify(self->activity, NULL);
}

static void on_click(gpointer window)
{
    gtk_window_unminimize(window);
    gtk_window_present(window);
}

OutriderDesktopLink *outrider_desktop_link_new(GtkWindow *window, OutriderController *controller)
{
    OutriderDesktopLink *self = g_object_new(OUTRIDER_TYPE_DESKTOP_LINK, NULL);
    self->window = window;
    self->controller = controller;
    g_autoptr(GBytes) icon = g_resources_lookup_data(RESOURCE("icons/outrider-128.png"), 0, NULL);
    self->activity = activity_new(outrider_controller_launcher(controller), on_click, window);
    g_signal_connect_object(window, "notify::is-active", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    model_look_at_desktop(outrider_controller_edit(controller), icon);
    return self;
}

static void outrider_desktop_link_finalize(GObject *object)
{
    OutriderDesktopLink *self = OUTRIDER_DESKTOP_LINK(object);
    activity_free(self->activity);
    G_OBJECT_CLASS(outrider_desktop_link_parent_class)->finalize(object);
}

static void outrider_desktop_link_class_init(OutriderDesktopLinkClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = outrider_desktop_link_finalize;
}

static void outrider_desktop_link_init(OutriderDesktopLink *self)
{
}
