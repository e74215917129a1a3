#include "gui/widgets/play_bar.h"

#include "gui/model/model_channels.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/launch_options.h"
#include "gui/widgets/widgets.h"

struct _OutriderPlayBar {
    GtkBox parent;
    OutriderController *controller;
    guint32 clicked_at;
    GtkWidget *button, *light, *bar, *offers, *folder_offer, *elsewhere_offer, *when_ready_offer,
        *another_offer, *installed_offer, *copy_offer, *cancel_offer, *repair_offer, *picker;
    GtkBox *buttons;
    GtkWidget *menu; /* NULL until a release has launch options */
    GtkLabel *option;
    GtkWidget *check_offer, *stop_offer, *channels_offer, *default_channel_offer;
    OutriderIcon *button_icon;
    GtkLabel *button_label, *title, *percent, *detail, *folder, *channel;
};

G_DEFINE_FINAL_TYPE(OutriderPlayBar, outrider_play_bar, GTK_TYPE_BOX)

static void update_button(OutriderPlayBar *self, const ViewState *view_state, const Model *model)
{
    static const char *const shapes[] = {
        [STATE_NOT_INSTALLED] = "download",
        [STATE_WORKING] = "pause",
        [STATE_RECONNECTING] = "pause",
        [STATE_PAUSED] = "download",
        [STATE_READY] = "play",
        [STATE_MAINTENANCE] = "clock",
        [STATE_FAILED] = NULL,
    };
    static const char *const remedies[] = {
        [REMEDY_RETRY] = "retry",
        [REMEDY_REPAIR] = "wrench",
        [REMEDY_UPDATE] = "download",
        [REMEDY_NEW_CODE] = "key",
    };
    State look = view_state->state;
    if (look == STATE_CHECKING)
        look = model->status && !model_is_installed(model) ? STATE_NOT_INSTALLED : STATE_READY;
    outrider_icon_set_shape(self->button_icon,
                            look == STATE_FAILED ? remedies[model_remedy(model)] : shapes[look]);
    gtk_label_set_text(self->button_label, view_state->button);
    widget_set_class(self->button, "primary", view_state->leading);
}

/* The menu takes its room from the button, so it is there only beside a short word. */
static void update_menu(OutriderPlayBar *self, const ViewState *view_state)
{
    State state = view_state->state;
    gboolean plays = state == STATE_READY || state == STATE_CHECKING;
    gboolean shown = (plays || state == STATE_RUNNING || state == STATE_MAINTENANCE) &&
                     launch_options_exist(self->controller);
    if (shown && !self->menu) {
        self->menu = launch_options_menu_new(self->controller);
        gtk_box_append(self->buttons, self->menu);
    }
    if (self->menu)
        gtk_widget_set_visible(self->menu, shown);
    widget_set_class(self->buttons, "with-menu", shown);
    widget_set_class(self->buttons, "leading", view_state->leading);

    const LaunchEntry *chosen = plays ? launch_options_chosen(self->controller) : NULL;
    const char *language = launcher_language(outrider_controller_launcher(self->controller));
    widget_show_long_text(self->option, chosen ? launch_entry_title(chosen, language) : NULL);
}

static void update_status(OutriderPlayBar *self, const ViewState *view_state)
{
    widget_show_long_text(self->title, view_state->title);
    widget_show_long_text(self->detail, view_state->detail);
    gtk_widget_set_visible(self->light, view_state->tone != TONE_PLAIN);
    widget_set_class(self, "good", view_state->tone == TONE_GOOD);
    widget_set_class(self, "warning", view_state->tone == TONE_WARNING);
    widget_set_class(self, "bad", view_state->tone == TONE_BAD);
    widget_set_class(self, "paused", view_state->state == STATE_PAUSED);

    g_autofree char *percent = g_strdup_printf("%d%%", (int)(view_state->bar * 100));
    widget_show_text(self->percent, view_state->bar >= 0 ? percent : NULL);
    widget_show_progress(GTK_PROGRESS_BAR(self->bar), view_state->bar);
}

static void update_offers(OutriderPlayBar *self, const ViewState *view_state, const Status *status)
{
    guint offers = view_state->offers;
    gtk_widget_set_visible(self->offers, offers != 0);
    gtk_widget_set_visible(self->folder_offer, (offers & OFFER_FOLDER) != 0);
    gtk_widget_set_visible(self->elsewhere_offer, (offers & OFFER_OTHER_FOLDER) != 0);
    gtk_widget_set_visible(self->when_ready_offer, (offers & OFFER_PLAY_WHEN_READY) != 0);
    gtk_widget_set_visible(self->another_offer, (offers & OFFER_START_ANOTHER) != 0);
    gtk_widget_set_visible(self->copy_offer, (offers & OFFER_COPY_DETAILS) != 0);
    gtk_widget_set_visible(self->installed_offer, (offers & OFFER_PLAY_INSTALLED) != 0);
    gtk_widget_set_visible(self->cancel_offer, (offers & OFFER_CANCEL_INSTALL) != 0);
    gtk_widget_set_visible(self->repair_offer, (offers & OFFER_REPAIR) != 0);
    gtk_widget_set_visible(self->check_offer, (offers & OFFER_CHECK) != 0);
    gtk_widget_set_visible(self->stop_offer, (offers & OFFER_STOP) != 0);
    gtk_widget_set_visible(self->channels_offer, (offers & OFFER_CHANNELS) != 0);
    gtk_widget_set_visible(self->default_channel_offer, (offers & OFFER_DEFAULT_CHANNEL) != 0);
    if (!status)
        return;
    widget_show_long_text(self->folder, status->dir);
    /* A failure, and a first install's offers, need the room. The settings lead there too. */
    gtk_widget_set_visible(
        self->picker, model_is_tester(outrider_controller_model(self->controller)) &&
                          view_state->state != STATE_FAILED && !(offers & OFFER_CANCEL_INSTALL));
    widget_show_long_text(self->channel, status->channel);
}

static void update(OutriderPlayBar *self)
{
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    const Model *model = outrider_controller_model(self->controller);
    update_button(self, view_state, model);
    update_menu(self, view_state);
    update_status(self, view_state);
    update_offers(self, view_state, model->status);
}

/* The first click of a double click has changed the button: Install would be followed by Pause. */
static gboolean is_second_click(OutriderPlayBar *self, GdkEvent *event)
{
    if (gdk_event_get_event_type(event) != GDK_BUTTON_PRESS)
        return FALSE;
    int double_click_time = 0;
    g_object_get(gtk_settings_get_default(), "gtk-double-click-time", &double_click_time, NULL);
    if (gdk_event_get_time(event) - self->clicked_at < (guint32)double_click_time)
        return TRUE;
    self->clicked_at = gdk_event_get_time(event);
    return FALSE;
}

/* Left to right. GTK would go by each part's vertical centre, which depends on the font. */
static gboolean move_focus(GtkWidget *widget, GtkDirectionType direction)
{
    gboolean forward = direction == GTK_DIR_TAB_FORWARD;
    if (!forward && direction != GTK_DIR_TAB_BACKWARD)
        return GTK_WIDGET_CLASS(outrider_play_bar_parent_class)->focus(widget, direction);
    GtkWidget *part = gtk_widget_get_focus_child(widget);
    if (!part)
        part = forward ? gtk_widget_get_first_child(widget) : gtk_widget_get_last_child(widget);
    while (part && !gtk_widget_child_focus(part, direction))
        part = forward ? gtk_widget_get_next_sibling(part) : gtk_widget_get_prev_sibling(part);
    return part != NULL;
}

GtkWidget *outrider_play_bar_new(OutriderController *controller)
{
    OutriderPlayBar *self = g_object_new(OUTRIDER_TYPE_PLAY_BAR, NULL);
    self->controller = controller;
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

void outrider_play_bar_focus_button(OutriderPlayBar *self)
{
    gtk_widget_grab_focus(self->button);
}

static void outrider_play_bar_class_init(OutriderPlayBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->focus = move_focus;
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/play_bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, button);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, button_icon);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, button_label);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, buttons);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, option);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, light);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, title);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, percent);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, bar);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, detail);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, offers);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, folder_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, folder);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, elsewhere_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, when_ready_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, installed_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, another_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, copy_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, cancel_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, repair_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, check_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, stop_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, channels_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, default_channel_offer);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, picker);
    gtk_widget_class_bind_template_child(widget_class, OutriderPlayBar, channel);
    gtk_widget_class_bind_template_callback(widget_class, is_second_click);
}

static void outrider_play_bar_init(OutriderPlayBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    widget_wrap_by_width(self->detail);
}
