#include "gui/pages/home.h"

#include "base/units.h"
#include "gui/model/markdown.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

#define MAX_CARDS 3
#define SHORT_TITLE 30 /* characters */
#define SHORT_HEADLINE 40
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

static GtkWidget *new_card_text(const char *text, const char *css_class, gboolean two_lines)
{
    GtkWidget *label = widget_new_line(text, css_class);
    if (two_lines)
        g_object_set(label, "single-line-mode", FALSE, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "lines", 2, "yalign", 0.0F, NULL);
    return label;
}

static GtkActionable *add_card(OutriderHome *self, const char *kind, gint64 date, const char *title,
                               const char *markdown)
{
    g_autofree char *overline = g_strdup_printf("%s  ·  %s", kind, units_date(date).text);
    g_autofree char *summary = markdown_summary(markdown);
    /* A long title takes one of the summary's two lines. */
    gboolean long_title = g_utf8_strlen(title, -1) > SHORT_TITLE;
    GtkWidget *heading = new_card_text(NULL, "title", long_title);
    widget_show_long_text(GTK_LABEL(heading), title);

    GtkBox *lines = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
    gtk_box_append(lines, widget_new_line(overline, "overline"));
    gtk_box_append(lines, heading);
    gtk_box_append(lines, new_card_text(summary, "summary", !long_title));
    GtkWidget *card = g_object_new(GTK_TYPE_BUTTON, "child", lines, NULL);
    gtk_widget_add_css_class(card, "card");
    widget_set_accessible_name(card, title);
    gtk_box_append(self->cards, card);
    return GTK_ACTIONABLE(card);
}

/* News comes first, and the latest releases' notes fill the row. */
static void fill_cards(OutriderHome *self, const Feed *feed)
{
    guint count = 0;
    while (gtk_widget_get_next_sibling(self->invitation))
        gtk_box_remove(self->cards, gtk_widget_get_next_sibling(self->invitation));
    for (; feed && count < MIN(feed->news->len, MAX_CARDS); count++) {
        const FeedNews *news = g_ptr_array_index(feed->news, count);
        GtkActionable *card = add_card(self, _("News"), news->date, news->title, news->body);
        gtk_actionable_set_action_target(card, "u", count);
        gtk_actionable_set_action_name(card, "win.article");
    }
    for (guint i = 0; feed && i < feed->releases->len && count < MAX_CARDS; i++) {
        const FeedRelease *release = g_ptr_array_index(feed->releases, i);
        if (!release->notes)
            continue;
        g_autofree char *title = g_strdup_printf(_("Version %s"), release->version);
        GtkActionable *card = add_card(self, _("Update"), release->date, title, release->notes);
        gtk_actionable_set_action_target(card, "s", release->version);
        gtk_actionable_set_action_name(card, "win.notes");
        count++;
    }
    self->card_count = count;
    /* Empty places keep a card's width the same however few there are. */
    for (; count < MAX_CARDS; count++)
        gtk_box_append(self->cards, gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
}

static void update(OutriderHome *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    if (model->feed_serial != self->feed_serial || !gtk_widget_get_next_sibling(self->invitation))
        fill_cards(self, model->feed);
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
    const Texts *headline = profile->headline ? profile->headline : profile->name;
    self->controller = controller;
    widget_show_long_text(self->headline, outrider_controller_text(controller, headline));
    widget_set_class(self->headline, "long",
                     g_utf8_strlen(gtk_label_get_text(self->headline), -1) > SHORT_HEADLINE);
    widget_show_long_text(self->tagline, outrider_controller_text(controller, profile->tagline));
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

static void outrider_home_class_init(OutriderHomeClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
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
}
