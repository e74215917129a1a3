#include "gui/widgets/toast.h"

#include "gui/model/model_messages.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

struct _OutriderToast {
    GtkBox parent;
    OutriderController *controller;
    char *timed; /* the message that the timer runs for */
    guint timer;
    OutriderIcon *icon;
    GtkLabel *text;
    GtkWidget *list, *repair, *menu_entry;
};

G_DEFINE_FINAL_TYPE(OutriderToast, outrider_toast, GTK_TYPE_BOX)

static void on_read(gpointer data)
{
    OutriderToast *self = data;
    self->timer = 0;
    model_dismiss_message(outrider_controller_edit(self->controller));
}

static gboolean is_being_read(OutriderToast *self)
{
    GtkStateFlags state = gtk_widget_get_state_flags(GTK_WIDGET(self));
    GtkStateFlags held = GTK_STATE_FLAG_PRELIGHT | GTK_STATE_FLAG_FOCUS_WITHIN;
    return gtk_widget_get_mapped(GTK_WIDGET(self)) && !(state & held) &&
           gtk_window_is_active(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)))) &&
           outrider_controller_model(self->controller)->dialog == DIALOG_NONE;
}

static void set_timer(OutriderToast *self)
{
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    gboolean runs = view_state->message && is_being_read(self);
    if (!runs || g_strcmp0(view_state->message, self->timed) != 0)
        g_clear_handle_id(&self->timer, g_source_remove);
    if (!runs || self->timer)
        return;
    g_free(self->timed);
    self->timed = g_strdup(view_state->message);
    self->timer = g_timeout_add_once(view_state->message_seconds * 1000, on_read, self);
}

static void update(OutriderToast *self)
{
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    gtk_widget_set_visible(GTK_WIDGET(self), view_state->message != NULL);
    widget_show_long_text(self->text, view_state->message);
    widget_set_class(self, "warning", view_state->message_warns);
    outrider_icon_set_shape(self->icon, view_state->message_warns ? "warning" : "info");
    gtk_widget_set_visible(self->list, view_state->message_leads_to == DIALOG_SET_ASIDE);
    gtk_widget_set_visible(self->repair, view_state->message_leads_to == DIALOG_REPAIR);
    gtk_widget_set_visible(self->menu_entry, view_state->message_offers_menu_entry);
    set_timer(self);
}

GtkWidget *outrider_toast_new(OutriderController *controller)
{
    OutriderToast *self = g_object_new(OUTRIDER_TYPE_TOAST, NULL);
    self->controller = controller;
    g_signal_connect(self, "state-flags-changed", G_CALLBACK(set_timer), NULL);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_toast_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(outrider_toast_parent_class)->map(widget);
    g_signal_connect_swapped(gtk_widget_get_root(widget), "notify::is-active",
                             G_CALLBACK(set_timer), widget);
    set_timer(OUTRIDER_TOAST(widget));
}

static void outrider_toast_unmap(GtkWidget *widget)
{
    g_signal_handlers_disconnect_by_func(gtk_widget_get_root(widget), set_timer, widget);
    GTK_WIDGET_CLASS(outrider_toast_parent_class)->unmap(widget);
    g_clear_handle_id(&OUTRIDER_TOAST(widget)->timer, g_source_remove);
}

static void outrider_toast_finalize(GObject *object)
{
    g_free(OUTRIDER_TOAST(object)->timed);
    G_OBJECT_CLASS(outrider_toast_parent_class)->finalize(object);
}

static void outrider_toast_class_init(OutriderToastClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_toast_finalize;
    widget_class->map = outrider_toast_map;
    widget_class->unmap = outrider_toast_unmap;
    g_type_ensure(OUTRIDER_TYPE_ICON);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/toast.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderToast, icon);
    gtk_widget_class_bind_template_child(widget_class, OutriderToast, text);
    gtk_widget_class_bind_template_child(widget_class, OutriderToast, list);
    gtk_widget_class_bind_template_child(widget_class, OutriderToast, repair);
    gtk_widget_class_bind_template_child(widget_class, OutriderToast, menu_entry);
}

static void outrider_toast_init(OutriderToast *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
