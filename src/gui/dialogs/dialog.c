#include "gui/dialogs/dialog.h"

#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#define LEAST_MARGIN 24
#define HANDLE_HEIGHT 64

enum {
    PROPERTY_TITLE = 1,
    PROPERTY_CHILD,
    PROPERTY_FOOTER,
};

struct _OutriderDialog {
    GtkWidget parent;
    GtkWidget *handle; /* lets the window be dragged by its top, as when no dialog is open */
    GtkWidget *card;
    GtkLabel *title;
};

G_DEFINE_FINAL_TYPE(OutriderDialog, outrider_dialog, GTK_TYPE_WIDGET)

void outrider_dialog_set_title(OutriderDialog *self, const char *title)
{
    widget_show_long_text(self->title, title);
    widget_set_accessible_name(self, title);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    OutriderDialog *self = OUTRIDER_DIALOG(object);
    if (id == PROPERTY_TITLE)
        outrider_dialog_set_title(self, g_value_get_string(value));
    else
        gtk_box_append(GTK_BOX(self->card), g_value_get_object(value));
}

/* As wide as the style sheet says, and centred. GTK's own centring misjudges text that wraps. */
static void outrider_dialog_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GtkWidget *card = OUTRIDER_DIALOG(widget)->card;
    GtkWidget *handle = OUTRIDER_DIALOG(widget)->handle;
    gtk_widget_measure(handle, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_allocate(handle, width, scale_px(HANDLE_HEIGHT), -1, NULL);

    GtkAllocation place = {0};
    gtk_widget_measure(card, GTK_ORIENTATION_HORIZONTAL, -1, &place.width, NULL, NULL, NULL);
    int least = 0;
    gtk_widget_measure(card, GTK_ORIENTATION_VERTICAL, place.width, &least, &place.height, NULL,
                       NULL);
    place.height = MAX(least, MIN(place.height, height - 2 * scale_px(LEAST_MARGIN)));
    place.x = (width - place.width) / 2;
    place.y = MAX(0, (height - place.height) / 2);
    gtk_widget_size_allocate(card, &place, -1);
}

static void outrider_dialog_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), OUTRIDER_TYPE_DIALOG);
    G_OBJECT_CLASS(outrider_dialog_parent_class)->dispose(object);
}

static void outrider_dialog_class_init(OutriderDialogClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = set_property;
    object_class->dispose = outrider_dialog_dispose;
    widget_class->size_allocate = outrider_dialog_size_allocate;
    g_object_class_install_property(
        object_class, PROPERTY_TITLE,
        g_param_spec_string("title", NULL, NULL, NULL, G_PARAM_WRITABLE));
    g_object_class_install_property(
        object_class, PROPERTY_CHILD,
        g_param_spec_object("child", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
    g_object_class_install_property(
        object_class, PROPERTY_FOOTER,
        g_param_spec_object("footer", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderDialog, handle);
    gtk_widget_class_bind_template_child(widget_class, OutriderDialog, card);
    gtk_widget_class_bind_template_child(widget_class, OutriderDialog, title);
}

static void outrider_dialog_init(OutriderDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
