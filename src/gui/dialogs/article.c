#include "gui/dialogs/article.h"

#include "base/units.h"
#include "format/web_address.h"
#include "gui/dialogs/dialog.h"
#include "gui/widgets/markdown_view.h"
#include "gui/widgets/picture.h"
#include "gui/widgets/reader.h"
#include "gui/widgets/widgets.h"

struct _OutriderArticle {
    GtkBox parent;
    OutriderDialog *dialog;
    GtkLabel *date;
    GtkBox *body, *markdown;
    GtkWidget *frame, *reader, *more;
};

G_DEFINE_FINAL_TYPE(OutriderArticle, outrider_article, GTK_TYPE_BOX)

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_activate_action(widget, "win.dismiss", NULL);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(OUTRIDER_ARTICLE(widget)->reader);
}

GtkWidget *outrider_article_new(OutriderController *controller)
{
    OutriderArticle *self = g_object_new(OUTRIDER_TYPE_ARTICLE, NULL);
    const Model *model = outrider_controller_model(controller);
    if (!model->feed || model->article >= model->feed->news->len)
        return GTK_WIDGET(self);
    const FeedNews *news = g_ptr_array_index(model->feed->news, model->article);
    outrider_dialog_set_title(self->dialog, news->title);
    gtk_label_set_text(self->date, units_date(news->date).text);
    if (news->image)
        gtk_box_prepend(self->body,
                        outrider_picture_new(controller, news->image, PICTURE_BANNER, NULL));
    markdown_view_fill(self->markdown, controller, news->body, news->pictures);
    if (news->link) {
        gtk_actionable_set_action_target(GTK_ACTIONABLE(self->more), "s", news->link);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->more), "win.open-link");
        gtk_widget_set_tooltip_text(self->more, news->link);
        gtk_widget_set_visible(self->more, TRUE);
    }
    return GTK_WIDGET(self);
}

GtkWidget *outrider_article_new_for_notice(OutriderController *controller)
{
    OutriderArticle *self = g_object_new(OUTRIDER_TYPE_ARTICLE, NULL);
    const char *title = _("From the developers");
    outrider_dialog_set_title(self->dialog, title);
    widget_set_accessible_name(self->reader, title);
    widget_show_text(self->date, NULL);
    const char *notice = outrider_controller_view_state(controller)->notice;
    g_autofree char *markup = web_address_markup(notice ? notice : "");
    GtkLabel *text =
        g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0F, "wrap",
                     TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);
    widget_open_links(text);
    gtk_box_append(self->markdown, GTK_WIDGET(text));
    return GTK_WIDGET(self);
}

static void outrider_article_class_init(OutriderArticleClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/article.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, frame);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, reader);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, body);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, date);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, markdown);
    gtk_widget_class_bind_template_child(widget_class, OutriderArticle, more);
}

static void outrider_article_init(OutriderArticle *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    reader_follow_height(self->frame);
    reader_take_keys(GTK_SCROLLED_WINDOW(self->reader));
}
