#include "gui/widgets/scale.h"

#include <math.h>

#define KEY "outrider-scale"
#define USUAL_DPI 96
#define LEAST_PERCENT 110 /* some X servers report a resolution a little off the usual one */
#define MOST_PERCENT 400
#define SCREEN_SHARE 0.92 /* the rest is the taskbar's */
/* The least size of the window, as in window.ui. */
#define LEAST_WIDTH 900
#define LEAST_HEIGHT 560
#define EVEN_FROM 16

static int current_percent(void)
{
    int percent = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(gdk_display_get_default()), KEY));
    return percent ? percent : 100;
}

/* The largest monitor, as it is not known yet where the window will open. May be NULL. */
static GdkMonitor *largest_monitor(GdkRectangle *area)
{
    GListModel *monitors = gdk_display_get_monitors(gdk_display_get_default());
    GdkMonitor *largest = NULL;
    for (guint i = 0; i < g_list_model_get_n_items(monitors); i++) {
        g_autoptr(GdkMonitor) monitor = g_list_model_get_item(monitors, i);
        GdkRectangle geometry;
        gdk_monitor_get_geometry(monitor, &geometry);
        if (!largest || geometry.height > area->height) {
            largest = monitor;
            *area = geometry;
        }
    }
    return largest;
}

static int wanted_percent(void)
{
    int dpi = 0;
    g_object_get(gtk_settings_get_default(), "gtk-xft-dpi", &dpi, NULL);
    int percent = (int)lround(100.0 * dpi / PANGO_SCALE / USUAL_DPI);
    GdkRectangle area = {0};
    GdkMonitor *monitor = largest_monitor(&area);
    if (monitor) {
        /* Some desktops set GDK_SCALE, and count it in the resolution as well. */
        int whole = gdk_monitor_get_scale_factor(monitor);
        if (percent >= 100 * whole)
            percent /= whole;
        percent = MIN(percent, 100 * area.width / LEAST_WIDTH);
        percent = MIN(percent, (int)(100 * SCREEN_SHARE * area.height / LEAST_HEIGHT));
    }
    return percent < LEAST_PERCENT ? 100 : MIN(percent, MOST_PERCENT);
}

/*
 * Halves round down, so that a hairline stays one at 150%. A control of even size keeps an even
 * size, and so its exact centre, by which GTK orders the Tab key's stops.
 */
int scale_px(int length)
{
    int size = ABS(length);
    int step = size >= EVEN_FROM && size % 2 == 0 ? 2 : 1;
    int scaled = (size / step * current_percent() + 49) / 100 * step;
    return length < 0 ? -scaled : scaled;
}

static void scale_property(gpointer object, const char *name)
{
    GValue value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_INT);
    g_object_get_property(object, name, &value);
    if (g_value_get_int(&value) <= 0)
        return;
    g_value_set_int(&value, scale_px(g_value_get_int(&value)));
    g_object_set_property(object, name, &value);
}

/* A hook on every widget, because a template cannot compute a length. */
static gboolean on_realize(GSignalInvocationHint *hint, guint count, const GValue *values,
                           gpointer data)
{
    GObject *widget = g_value_get_object(&values[0]);
    if (g_object_get_data(widget, KEY))
        return TRUE;
    g_object_set_data(widget, KEY, widget);
    GtkLayoutManager *layout = gtk_widget_get_layout_manager(GTK_WIDGET(widget));
    if (GTK_IS_BOX_LAYOUT(layout)) {
        scale_property(layout, "spacing");
    } else if (GTK_IS_GRID_LAYOUT(layout) || GTK_IS_FLOW_BOX(widget)) {
        gpointer grid = GTK_IS_FLOW_BOX(widget) ? (gpointer)widget : layout;
        scale_property(grid, "row-spacing");
        scale_property(grid, "column-spacing");
    } else if (GTK_IS_SCROLLED_WINDOW(widget)) {
        scale_property(widget, "max-content-width");
        scale_property(widget, "max-content-height");
        scale_property(widget, "min-content-width");
        scale_property(widget, "min-content-height");
    }
    return TRUE;
}

void scale_start(void)
{
    GObject *display = G_OBJECT(gdk_display_get_default());
    if (g_object_get_data(display, KEY))
        return;
    int percent = wanted_percent();
    g_object_set_data(display, KEY, GINT_TO_POINTER(percent));
    if (percent == 100)
        return;
    g_info("Scaling the window to %d%%", percent);
    g_type_class_unref(g_type_class_ref(GTK_TYPE_WIDGET));
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_realize, NULL,
                               NULL);
}

/* Only text may have a size between whole pixels. */
static gboolean scale_length(const GMatchInfo *match, GString *css, gpointer data)
{
    g_autofree char *property = g_match_info_fetch(match, 1);
    g_autofree char *number = g_match_info_fetch(match, 2);
    double length = g_ascii_strtod(number, NULL);
    gboolean exact = *property || strchr(number, '.');
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%g",
                    exact ? length * current_percent() / 100 : scale_px((int)length));
    g_string_append_printf(css, "%s%spx", property, text);
    return FALSE;
}

char *scale_css(const char *css)
{
    if (current_percent() == 100)
        return g_strdup(css);
    g_autoptr(GRegex) length = g_regex_new("(font-size: *|)([0-9.]+)px\\b", 0, 0, NULL);
    return g_regex_replace_eval(length, css, -1, 0, 0, scale_length, NULL, NULL);
}

void scale_window(GtkWindow *window)
{
    scale_property(window, "width-request");
    scale_property(window, "height-request");
    scale_property(window, "default-width");
    scale_property(window, "default-height");
    GdkRectangle area = {0};
    int width = 0, height = 0;
    gtk_window_get_default_size(window, &width, &height);
    if (largest_monitor(&area))
        gtk_window_set_default_size(window, MIN(width, area.width),
                                    MIN(height, (int)(SCREEN_SHARE * area.height)));
}
