#include "gui/widgets.h"

void widget_show_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static gboolean on_query_tooltip(GtkLabel *label, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip)
{
    gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
    return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

void widget_show_long_text(GtkLabel *label, const char *text)
{
    /* A label's limit of lines holds for each paragraph, so many paragraphs would defeat it. */
    g_auto(GStrv) parts =
        g_strsplit(text ? text : "", "\n", gtk_label_get_lines(label) > 1 ? 2 : 1);
    for (char **part = parts; *part; part++)
        g_strdelimit(*part, "\r\n", ' ');
    g_autofree char *shown = g_strjoinv("\n", parts);
    widget_show_text(label, shown);
    if (gtk_widget_get_has_tooltip(GTK_WIDGET(label)))
        return;
    gtk_widget_set_has_tooltip(GTK_WIDGET(label), TRUE);
    g_signal_connect(label, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
}

void widget_set_class(gpointer widget, const char *css_class, gboolean set)
{
    if (set)
        gtk_widget_add_css_class(widget, css_class);
    else
        gtk_widget_remove_css_class(widget, css_class);
}

void widget_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void widget_empty_box(GtkBox *box)
{
    while (gtk_widget_get_first_child(GTK_WIDGET(box)))
        gtk_box_remove(box, gtk_widget_get_first_child(GTK_WIDGET(box)));
}

GtkWidget *widget_new_line(const char *text, const char *css_class)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "ellipsize",
                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "single-line-mode", TRUE, NULL);
    gtk_widget_add_css_class(label, css_class);
    return label;
}

GdkTexture *widget_load_picture(const char *path, const char *resource)
{
    g_autoptr(GError) error = NULL;
    GdkTexture *texture = path ? gdk_texture_new_from_filename(path, &error) : NULL;
    if (error)
        g_info("The profile's picture %s cannot be shown: %s", path, error->message);
    return texture ? texture : gdk_texture_new_from_resource(resource);
}
