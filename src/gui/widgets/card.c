#include "gui/widgets/card.h"

#include "base/units.h"
#include "format/markdown.h"
#include "gui/model/model_feed.h"
#include "gui/widgets/picture.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#define SHORT_TITLE 26 /* characters */
#define ROOMY_HEIGHT 146
#define COMPACT_HEIGHT 116

struct _OutriderCard {
    GtkButton parent;
    OutriderController *controller;
    guint feed_serial, index; /* of its news item */
    GtkWidget *picture;       /* under the text; may be NULL */
    GtkWidget *text, *badge;
};

G_DEFINE_FINAL_TYPE(OutriderCard, outrider_card, GTK_TYPE_BUTTON)

static GtkWidget *new_card_text(const char *text, const char *css_class, gboolean two_lines)
{
    GtkWidget *label = widget_new_line(text, css_class);
    if (two_lines)
        g_object_set(label, "single-line-mode", FALSE, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "lines", 2, "yalign", 0.0F, NULL);
    return label;
}

/* A picture is given more height where the window has some to spare. */
static void measure(GtkWidget *layers, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    const OutriderCard *self = OUTRIDER_CARD(gtk_widget_get_parent(layers));
    gtk_widget_measure(self->text, orientation,
                       orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1, least, natural,
                       NULL, NULL);
    GtkRoot *root = gtk_widget_get_root(layers);
    gboolean compact = root && gtk_widget_has_css_class(GTK_WIDGET(root), "compact");
    if (self->picture && orientation == GTK_ORIENTATION_VERTICAL)
        *natural = MAX(*natural, scale_px(compact ? COMPACT_HEIGHT : ROOMY_HEIGHT));
}

static OutriderCard *new_card(OutriderController *controller, const char *kind, gint64 date,
                              const char *title, const char *markdown, FeedPicture *picture)
{
    OutriderCard *self = g_object_new(OUTRIDER_TYPE_CARD, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    self->controller = controller;
    g_autofree char *overline = g_strdup_printf("%s  ·  %s", kind, units_date(date).text);
    /* A long title takes one of the summary's two lines. */
    gboolean long_title = g_utf8_strlen(title, -1) > SHORT_TITLE;
    GtkWidget *heading = new_card_text(NULL, "title", long_title);
    widget_show_long_text(GTK_LABEL(heading), title);

    self->text = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                              GTK_ALIGN_END, NULL);
    gtk_widget_add_css_class(self->text, "words");
    gtk_box_append(GTK_BOX(self->text), widget_new_line(overline, "overline"));
    gtk_box_append(GTK_BOX(self->text), heading);
    GtkWidget *layers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    if (picture) {
        self->picture = outrider_picture_new(controller, picture, PICTURE_FILL, NULL);
        gtk_box_append(GTK_BOX(layers), self->picture);
        gtk_widget_add_css_class(GTK_WIDGET(self), "pictured");
    } else {
        g_autofree char *summary = markdown_summary(markdown);
        gtk_box_append(GTK_BOX(self->text), new_card_text(summary, "summary", !long_title));
    }
    gtk_box_append(GTK_BOX(layers), self->text);
    widget_measure_with(layers, measure);
    gtk_button_set_child(GTK_BUTTON(self), layers);
    gtk_widget_add_css_class(GTK_WIDGET(self), "card");
    gtk_widget_add_css_class(GTK_WIDGET(self), "story");
    widget_set_accessible_name(self, title);
    return self;
}

static void update(OutriderCard *self)
{
    const Model *model = outrider_controller_model(self->controller);
    if (!self->badge || model->feed_serial != self->feed_serial ||
        model_is_unread(model, model->feed->news->pdata[self->index]))
        return;
    gtk_widget_unparent(g_steal_pointer(&self->badge));
    gtk_accessible_reset_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
}

GtkWidget *outrider_card_new_for_news(OutriderController *controller, guint index)
{
    const Model *model = outrider_controller_model(controller);
    const FeedNews *news = model->feed->news->pdata[index];
    OutriderCard *self =
        new_card(controller, news->pinned ? _("Pinned") : _("News"), news->date, news->title,
                 news->body, feed_card_picture(news->image, news->pictures));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self), "u", index);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self), "win.article");
    if (!model_is_unread(model, news))
        return GTK_WIDGET(self);
    self->feed_serial = model->feed_serial;
    self->index = index;
    self->badge = g_object_new(GTK_TYPE_BOX, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START,
                               "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
    gtk_widget_add_css_class(self->badge, "unread");
    widget_set_accessible_name(self->badge, _("Unread"));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   _("Unread"), -1);
    gtk_box_append(GTK_BOX(gtk_button_get_child(GTK_BUTTON(self))), self->badge);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

GtkWidget *outrider_card_new_for_release(OutriderController *controller, const FeedRelease *release)
{
    g_autofree char *title = g_strdup_printf(_("Version %s"), release->version);
    OutriderCard *self = new_card(controller, _("Update"), release->date, title, release->notes,
                                  feed_card_picture(NULL, release->pictures));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self), "s", release->version);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self), "win.notes");
    return GTK_WIDGET(self);
}

static void outrider_card_class_init(OutriderCardClass *klass)
{
}

static void outrider_card_init(OutriderCard *self)
{
}
