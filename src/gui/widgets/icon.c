#include "gui/widgets/icon.h"

#include <string.h>

#define GRID 24.0

/*
 * On a grid of 24. M, L, C and Z are as in SVG; O is a circle (x, y, radius); A is an arc of one
 * (and from, to, in degrees); F fills what has been drawn so far.
 */
static const struct {
    const char *name, *path;
} shapes[] = {
    {"account", "O12 8 4 M4.5 21 C4.5 13.5 19.5 13.5 19.5 21"},
    {"check", "M5 12.5 L10 17.5 L19 7"},
    {"chevron", "M6 9 L12 15 L18 9"},
    {"clock", "O12 12 9 M12 7 L12 12 L15.5 14"},
    {"close", "M6 6 L18 18 M18 6 L6 18"},
    {"download", "M12 3 L12 15 M6.5 10 L12 15.5 L17.5 10 M4 20.5 L20 20.5"},
    {"eye", "M2 12 C7 3.5 17 3.5 22 12 C17 20.5 7 20.5 2 12 Z O12 12 2.8"},
    {"eye-off", "M2 12 C7 3.5 17 3.5 22 12 C17 20.5 7 20.5 2 12 Z O12 12 2.8 M4 21 L20 3"},
    {"folder", "M3 5 L9.5 5 L12 8 L21 8 L21 19 L3 19 Z"},
    {"info", "O12 12 9 M12 11.5 L12 16.5 M12 7.7 L12 7.8"},
    {"key", "O8 16 4.5 M11.3 12.7 L20 4 M16.5 7.5 L19.5 10.5"},
    {"link", "M7 17 L17 7 M9 7 L17 7 L17 15"},
    {"minimize", "M5.5 12.75 L18.5 12.75"},
    {"pause", "M7 5 L9 5 L9 19 L7 19 Z M15 5 L17 5 L17 19 L15 19 Z F"},
    {"play", "M7 4.5 L19.5 12 L7 19.5 Z F"},
    {"retry", "A12 12 8 25 325 L20 9.5 M20.5 4 L20.5 9.5 L15 9.5"},
    {"settings",
     "M9.7 5.2 L10.0 2.4 L14.0 2.4 L14.3 5.2 L16.7 6.6 L19.3 5.4 L21.3 9.0 L19.1 10.6 L19.1 13.4 "
     "L21.3 15.0 L19.3 18.6 L16.7 17.4 L14.3 18.8 L14.0 21.6 L10.0 21.6 L9.7 18.8 L7.3 17.4 L4.7 "
     "18.6 L2.7 15.0 L4.9 13.4 L4.9 10.6 L2.7 9.0 L4.7 5.4 L7.3 6.6 Z O12 12 2.8"},
    {"warning", "M12 3.5 L21.5 20 L2.5 20 Z M12 10 L12 13.8 M12 16.9 L12 17"},
    {"wrench", "M16.5 3.2 C11.5 2.5 8.8 7 10.3 10.7 L3.5 17.5 L6.5 20.5 L13.3 13.7 C17 15.2 21.5 "
               "12.5 20.8 7.5 L17.5 10.5 L14.3 9.7 L13.5 6.5 Z"},
};

struct _OutriderIcon {
    GtkWidget parent;
    const char *path;
};

G_DEFINE_FINAL_TYPE(OutriderIcon, outrider_icon, GTK_TYPE_WIDGET)

static void trace_step(cairo_t *cairo, char step, const double *n)
{
    if (step == 'O' || step == 'A')
        cairo_new_sub_path(cairo);
    if (step == 'M')
        cairo_move_to(cairo, n[0], n[1]);
    else if (step == 'L')
        cairo_line_to(cairo, n[0], n[1]);
    else if (step == 'C')
        cairo_curve_to(cairo, n[0], n[1], n[2], n[3], n[4], n[5]);
    else if (step == 'O')
        cairo_arc(cairo, n[0], n[1], n[2], 0, 2 * G_PI);
    else if (step == 'A')
        cairo_arc(cairo, n[0], n[1], n[2], n[3] * G_PI / 180, n[4] * G_PI / 180);
    else if (step == 'Z')
        cairo_close_path(cairo);
    else if (step == 'F')
        cairo_fill_preserve(cairo);
}

static void trace(cairo_t *cairo, const char *path)
{
    while (*path) {
        char step = *path++;
        double numbers[6] = {0};
        path += strspn(path, " ");
        for (gsize i = 0; i < G_N_ELEMENTS(numbers) && g_ascii_isdigit(*path); i++) {
            char *end = NULL;
            numbers[i] = g_ascii_strtod(path, &end);
            path = end + strspn(end, " ");
        }
        trace_step(cairo, step, numbers);
    }
}

static void outrider_icon_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    const char *path = OUTRIDER_ICON(widget)->path;
    float width = (float)gtk_widget_get_width(widget);
    float height = (float)gtk_widget_get_height(widget);
    float size = MIN(width, height);
    if (!path || size <= 0)
        return;
    GdkRGBA colour;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &colour);

    cairo_t *cairo = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, width, height));
    cairo_translate(cairo, (int)(width - size) >> 1, (int)(height - size) >> 1);
    cairo_scale(cairo, size / GRID, size / GRID);
    gdk_cairo_set_source_rgba(cairo, &colour);
    cairo_set_line_width(cairo, 2);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    trace(cairo, path);
    cairo_stroke(cairo);
    cairo_destroy(cairo);
}

void outrider_icon_set_shape(OutriderIcon *self, const char *shape)
{
    const char *path = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (g_strcmp0(shapes[i].name, shape) == 0)
            path = shapes[i].path;
    g_return_if_fail(path || !shape);
    gtk_widget_set_visible(GTK_WIDGET(self), path != NULL);
    if (path != self->path)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->path = path;
}

GtkWidget *outrider_icon_new(const char *shape)
{
    return g_object_new(OUTRIDER_TYPE_ICON, "shape", shape, NULL);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    outrider_icon_set_shape(OUTRIDER_ICON(object), g_value_get_string(value));
}

static void outrider_icon_class_init(OutriderIconClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->set_property = set_property;
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), 1, g_param_spec_string("shape", NULL, NULL, NULL, G_PARAM_WRITABLE));
    widget_class->snapshot = outrider_icon_snapshot;
    gtk_widget_class_set_css_name(widget_class, "icon");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void outrider_icon_init(OutriderIcon *self)
{
}
