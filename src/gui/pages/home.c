#include "gui/pages/home.h"

#include "gui/widgets/card.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

#define MAX_CARDS 3
#define SHORT_HEADLINE 40 /* characters */
#define LINKS_IN_A_ROW 5

struct _OutriderHome {
    GtkBox parent;
    OutriderController *controller;
    guint feed_serial;
    guint card_count;
    GtkLabel *headline, *tagline, *invitation_title, *invitation_reason;
    GtkBox *links, *cards;
    GtkWidget *invitation; /* the first in the row of cards, where it takes the last one's room */
};

G_DEFINE_FINAL_TYPE(OutriderHome, outrider_home, GTK_TYPE_BOX)

/* News comes first, and the latest releases' notes fill the row. */
static void fill_cards(OutriderHome *self, const Feed *feed)
{
    guint count = 0;
    while (gtk_widget_get_next_sibling(self->invitation))
        gtk_box_remove(self->cards, gtk_widget_get_next_sibling(self->invitation));
    for (; feed && count < MIN(feed->news->len, MAX_CARDS); count++)
        gtk_box_append(self->cards, outrider_card_new_for_news(self->controller, count));
    for (guint i = 0; feed && i < feed->releases->len && count < MAX_CARDS; i++) {
        const FeedRelease *release = g_ptr_array_index(feed->releases, i);
        if (!release->notes)
            continue;
        gtk_box_append(self->cards, outrider_card_new_for_release(self->controller, release));
        count++;
    }
    self->card_count = count;
    /* Empty places keep a card's width the same however few there are. */
    for (; count < MAX_CARDS; count++)
        gtk_box_append(self->cards, gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
}

/* A season's headline does not go with the profile's tagline. */
static void show_headline(OutriderHome *self, const Feed *feed)
{
    OutriderController *controller = self->controller;
    const Profile *profile = outrider_controller_profile(controller);
    const char *headline = feed ? feed->season.headline : NULL;
    const char *tagline = feed ? feed->season.tagline : NULL;
    if (!headline && !tagline)
        tagline = outrider_controller_text(controller, profile->tagline);
    if (!headline)
        headline = outrider_controller_text(controller,
                                            profile->headline ? profile->headline : profile->name);
    widget_show_long_text(self->headline, headline);
    widget_set_class(self->headline, "long",
                     g_utf8_strlen(gtk_label_get_text(self->headline), -1) > SHORT_HEADLINE);
    widget_show_long_text(self->tagline, tagline);
}

static void update(OutriderHome *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    if (model->feed_serial != self->feed_serial || !gtk_widget_get_next_sibling(self->invitation)) {
        show_headline(self, model->feed);
        fill_cards(self, model->feed);
    }
    self->feed_serial = model->feed_serial;

    widget_show_text(self->invitation_title, view_state->invitation);
    widget_show_text(self->invitation_reason, view_state->invitation_reason);
    widget_set_class(self->invitation, "primary", view_state->state == STATE_WORKING);
    gtk_widget_set_visible(self->invitation, view_state->invitation != NULL);
    gtk_widget_set_visible(gtk_widget_get_last_child(GTK_WIDGET(self->cards)),
                           !view_state->invitation);
    gtk_widget_set_visible(GTK_WIDGET(self->cards), self->card_count > 0 || view_state->invitation);
    /* The banner takes the tagline's room, so that the smallest window still holds everything. */
    gtk_widget_set_visible(GTK_WIDGET(self->tagline), *gtk_label_get_text(self->tagline) &&
                                                          !view_state->banner &&
                                                          !view_state->notice);
}

static void add_link(OutriderHome *self, GtkWidget *row, const ProfileLink *link)
{
    const char *text = outrider_controller_text(self->controller, link->label);
    const char *address = outrider_controller_text(self->controller, link->url);
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    gtk_box_append(content, g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize",
                                         PANGO_ELLIPSIZE_END, NULL));
    gtk_box_append(content, outrider_icon_new("link"));
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", address, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", address);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-link");
    gtk_widget_add_css_class(button, "chip");
    widget_set_accessible_name(button, text);
    gtk_box_append(GTK_BOX(row), button);
}

GtkWidget *outrider_home_new(OutriderController *controller)
{
    OutriderHome *self = g_object_new(OUTRIDER_TYPE_HOME, NULL);
    const Profile *profile = outrider_controller_profile(controller);
    self->controller = controller;
    for (guint i = 0; i < profile->links->len; i++) {
        if (i % LINKS_IN_A_ROW == 0)
            gtk_box_append(self->links, gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
        add_link(self, gtk_widget_get_last_child(GTK_WIDGET(self->links)),
                 profile->links->pdata[i]);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->links), profile->links->len > 0);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

/* Past the scrolled window, which would swallow Tab when nothing in it takes the focus. */
static gboolean move_focus(GtkWidget *widget, GtkDirectionType direction)
{
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(gtk_widget_get_first_child(widget));
    return gtk_widget_child_focus(gtk_scrolled_window_get_child(scroller), direction);
}

static void outrider_home_class_init(OutriderHomeClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->focus = move_focus;
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/home.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, headline);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, tagline);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, links);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, cards);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, invitation);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, invitation_title);
    gtk_widget_class_bind_template_child(widget_class, OutriderHome, invitation_reason);
}

static void outrider_home_init(OutriderHome *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    widget_wrap_by_width(self->tagline);
    widget_wrap_by_width(self->headline);
}
