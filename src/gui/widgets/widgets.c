#include "gui/widgets/widgets.h"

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

void widget_show_progress(GtkProgressBar *bar, double fraction)
{
    gtk_widget_set_visible(GTK_WIDGET(bar), fraction >= 0);
    if (gtk_progress_bar_get_fraction(bar) != MAX(fraction, 0))
        gtk_progress_bar_set_fraction(bar, MAX(fraction, 0));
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

static gboolean on_link(GtkWidget *label, const char *address)
{
    gtk_widget_activate_action(label, "win.open-link", "s", address);
    return TRUE;
}

void widget_open_links(GtkLabel *label)
{
    g_signal_connect(label, "activate-link", G_CALLBACK(on_link), NULL);
    /* Enter belongs to the main button, so Space follows the link that has the focus. */
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_space, 0),
                         gtk_signal_action_new("activate-current-link")));
    gtk_widget_add_controller(GTK_WIDGET(label), keys);
}

static gboolean act_alike(GtkActionable *one, GtkActionable *other)
{
    const char *action = gtk_actionable_get_action_name(one);
    GVariant *target = gtk_actionable_get_action_target_value(one);
    GVariant *other_target = gtk_actionable_get_action_target_value(other);
    return action && g_strcmp0(action, gtk_actionable_get_action_name(other)) == 0 &&
           (!target || !other_target || g_variant_equal(target, other_target));
}

GtkWidget *widget_find_alike(GtkWidget *tree, GtkWidget *button)
{
    if (!gtk_widget_get_visible(tree) || !gtk_widget_get_can_focus(tree) || !GTK_IS_BUTTON(button))
        return NULL;
    if (GTK_IS_BUTTON(tree))
        return act_alike(GTK_ACTIONABLE(tree), GTK_ACTIONABLE(button)) ? tree : NULL;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(tree); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = widget_find_alike(child, button);
    return found;
}

GtkWidget *widget_new_line(const char *text, const char *css_class)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "ellipsize",
                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "single-line-mode", TRUE, NULL);
    gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *widget_new_scroller(GtkWidget *child, int max_height)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                        "propagate-natural-height", TRUE, "max-content-height", max_height,
                        "focusable", FALSE, "child", child, NULL);
}

GdkTexture *widget_load_picture(const char *path, const char *resource)
{
    g_autoptr(GError) error = NULL;
    GdkTexture *texture = path ? gdk_texture_new_from_filename(path, &error) : NULL;
    if (error)
        g_info("The profile's picture %s cannot be shown: %s", path, error->message);
    return texture ? texture : gdk_texture_new_from_resource(resource);
}

void widget_draw_surface(GtkSnapshot *snapshot, cairo_surface_t *surface, int width, int height)
{
    cairo_t *cairo =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
    cairo_scale(cairo, (double)width / cairo_image_surface_get_width(surface),
                (double)height / cairo_image_surface_get_height(surface));
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_paint(cairo);
    cairo_destroy(cairo);
}

static GtkSizeRequestMode height_for_width(GtkWidget *box)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure_by_width(GtkWidget *box, GtkOrientation orientation, int for_size, int *least,
                             int *natural, int *least_baseline, int *natural_baseline)
{
    gtk_widget_measure(gtk_widget_get_first_child(box), orientation,
                       orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1, least, natural,
                       NULL, NULL);
}

static void fill_with_children(GtkWidget *box, int width, int height, int baseline)
{
    for (GtkWidget *child = gtk_widget_get_first_child(box); child;
         child = gtk_widget_get_next_sibling(child)) {
        gtk_widget_measure(child, GTK_ORIENTATION_VERTICAL, width, NULL, NULL, NULL, NULL);
        gtk_widget_allocate(child, width, height, -1, NULL);
    }
}

void widget_measure_with(GtkWidget *box, GtkCustomMeasureFunc measure)
{
    gtk_widget_set_layout_manager(
        box, gtk_custom_layout_new(height_for_width, measure, fill_with_children));
}

void widget_wrap_by_width(gpointer child)
{
    g_autoptr(GtkWidget) held = g_object_ref(child);
    GtkBox *parent = GTK_BOX(gtk_widget_get_parent(held));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_insert_child_after(parent, box, held);
    gtk_box_remove(parent, held);
    gtk_box_append(GTK_BOX(box), held);
    widget_measure_with(box, measure_by_width);
    g_object_bind_property(held, "visible", box, "visible", G_BINDING_SYNC_CREATE);
}
