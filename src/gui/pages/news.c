#include "gui/pages/news.h"

#include "gui/model/model_feed.h"
#include "gui/widgets/card.h"
#include "gui/widgets/reader.h"
#include "gui/widgets/widgets.h"

#define COLUMNS 3
/* A channel may have a thousand items, and no frame should wait for that many cards. */
#define CARDS_AT_ONCE 24

struct _OutriderNews {
    GtkBox parent;
    OutriderController *controller;
    guint feed_serial;
    guint shown; /* how many items have a card */
    GtkWidget *empty, *panel, *all_read, *older;
    GtkScrolledWindow *list;
    GtkBox *rows;
};

G_DEFINE_FINAL_TYPE(OutriderNews, outrider_news, GTK_TYPE_BOX)

static guint count_news(OutriderNews *self)
{
    const Feed *feed = outrider_controller_model(self->controller)->feed;
    return feed ? feed->news->len : 0;
}

/* Gives the first of the new cards, or NULL. */
static GtkWidget *add_cards(OutriderNews *self, guint count)
{
    GtkWidget *first = NULL;
    guint end = MIN(count_news(self), self->shown + count);
    while (self->shown < end) {
        GtkBox *row = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
        for (guint column = 0; column < COLUMNS; column++)
            gtk_box_append(row, self->shown < end
                                    ? outrider_card_new_for_news(self->controller, self->shown++)
                                    : gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
        gtk_box_append(self->rows, GTK_WIDGET(row));
        first = first ? first : gtk_widget_get_first_child(GTK_WIDGET(row));
    }
    gtk_widget_set_visible(self->older, self->shown < count_news(self));
    return first;
}

static void on_older(OutriderNews *self)
{
    /* The new card has no place yet, so following the focus would scroll to the top. */
    GtkViewport *viewport = GTK_VIEWPORT(gtk_scrolled_window_get_child(self->list));
    gtk_viewport_set_scroll_to_focus(viewport, FALSE);
    GtkWidget *first = add_cards(self, CARDS_AT_ONCE);
    if (first)
        gtk_widget_grab_focus(first);
    gtk_viewport_set_scroll_to_focus(viewport, TRUE);
}

static void on_all_read(OutriderNews *self)
{
    model_mark_read(outrider_controller_edit(self->controller), NULL);
}

static void update(OutriderNews *self)
{
    const Model *model = outrider_controller_model(self->controller);
    gtk_widget_set_sensitive(self->all_read, model_count_unread(model) > 0);
    if (model->feed_serial == self->feed_serial)
        return;
    self->feed_serial = model->feed_serial;
    guint pages = self->shown ? (self->shown - 1) / CARDS_AT_ONCE + 1 : 1;
    self->shown = 0;
    widget_empty_box(self->rows);
    add_cards(self, pages * CARDS_AT_ONCE);
    gtk_widget_set_visible(self->panel, self->shown > 0);
    gtk_widget_set_visible(self->empty, self->shown == 0);
}

GtkWidget *outrider_news_new(OutriderController *controller)
{
    OutriderNews *self = g_object_new(OUTRIDER_TYPE_NEWS, NULL);
    self->controller = controller;
    reader_take_keys(self->list);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_news_class_init(OutriderNewsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/news.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, empty);
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, panel);
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, all_read);
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, older);
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, list);
    gtk_widget_class_bind_template_child(widget_class, OutriderNews, rows);
    gtk_widget_class_bind_template_callback(widget_class, on_older);
    gtk_widget_class_bind_template_callback(widget_class, on_all_read);
}

static void outrider_news_init(OutriderNews *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
