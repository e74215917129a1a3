#include "gui/sheet.h"

#include "gui/widgets.h"

enum {
    PROPERTY_TITLE = 1,
    PROPERTY_CHILD,
};

struct _OutriderSheet {
    GtkBox parent;
    GtkBox *card;
    GtkLabel *title;
};

G_DEFINE_FINAL_TYPE(OutriderSheet, outrider_sheet, GTK_TYPE_BOX)

void outrider_sheet_set_title(OutriderSheet *self, const char *title)
{
    widget_show_long_text(self->title, title);
    widget_set_accessible_name(self, title);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    OutriderSheet *self = OUTRIDER_SHEET(object);
    if (id == PROPERTY_TITLE)
        outrider_sheet_set_title(self, g_value_get_string(value));
    else
        gtk_box_append(self->card, g_value_get_object(value));
}

static void outrider_sheet_class_init(OutriderSheetClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    object_class->set_property = set_property;
    g_object_class_install_property(
        object_class, PROPERTY_TITLE,
        g_param_spec_string("title", NULL, NULL, NULL, G_PARAM_WRITABLE));
    g_object_class_install_property(
        object_class, PROPERTY_CHILD,
        g_param_spec_object("child", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_DIALOG);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/sheet.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderSheet, card);
    gtk_widget_class_bind_template_child(widget_class, OutriderSheet, title);
}

static void outrider_sheet_init(OutriderSheet *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
