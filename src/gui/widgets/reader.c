#include "gui/widgets/reader.h"

#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#include <math.h>

#define LINE_STEP 48
#define PAGE_SHARE 0.88 /* the rest stays on show, for the eye to find its place */

static gboolean is_in_front(GtkWidget *widget)
{
    for (; widget; widget = gtk_widget_get_parent(widget))
        if (!gtk_widget_get_can_focus(widget))
            return FALSE;
    return TRUE;
}

static gboolean moves_by_arrows(GtkWidget *focus)
{
    return GTK_IS_BUTTON(focus) && (gtk_widget_has_css_class(focus, "card") ||
                                    gtk_widget_has_css_class(gtk_widget_get_parent(focus), "list"));
}

/* 0 for a key that does not scroll. */
static double distance_for(guint key, double page, GtkWidget *focus)
{
    double line = moves_by_arrows(focus) ? 0 : scale_px(LINE_STEP);
    const struct {
        guint key, on_keypad;
        double distance;
    } moves[] = {
        {GDK_KEY_Down, GDK_KEY_KP_Down, line},
        {GDK_KEY_Up, GDK_KEY_KP_Up, -line},
        {GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down, page},
        {GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up, -page},
        {GDK_KEY_End, GDK_KEY_KP_End, G_MAXINT},
        {GDK_KEY_Home, GDK_KEY_KP_Home, -G_MAXINT},
        {GDK_KEY_space, GDK_KEY_KP_Space, GTK_IS_SCROLLED_WINDOW(focus) ? page : 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(moves); i++)
        if (key == moves[i].key || key == moves[i].on_keypad)
            return moves[i].distance;
    return 0;
}

static gboolean on_key(GtkWidget *scrolled, guint key, guint code, GdkModifierType modifiers)
{
    GtkRoot *root = gtk_widget_get_root(scrolled);
    GtkWidget *focus = gtk_root_get_focus(root);
    /* Shift extends a selection, and a menu has keys of its own. */
    if (modifiers & (GDK_SHIFT_MASK | GDK_ALT_MASK) || !is_in_front(scrolled) ||
        (focus && gtk_widget_get_native(focus) != GTK_NATIVE(root)))
        return FALSE;
    GtkAdjustment *range = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scrolled));
    double distance =
        distance_for(key, round(gtk_adjustment_get_page_size(range) * PAGE_SHARE), focus);
    gtk_adjustment_set_value(range, gtk_adjustment_get_value(range) + distance);
    return distance != 0;
}

static void stop_listening(GtkWidget *scrolled, GtkEventController *keys)
{
    g_signal_handlers_disconnect_by_func(scrolled, stop_listening, keys);
    gtk_widget_remove_controller(gtk_event_controller_get_widget(keys), keys);
}

static void listen_to_window(GtkWidget *scrolled)
{
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), scrolled);
    gtk_widget_add_controller(GTK_WIDGET(gtk_widget_get_root(scrolled)), keys);
    g_signal_connect(scrolled, "unmap", G_CALLBACK(stop_listening), keys);
}

void reader_take_keys(GtkScrolledWindow *scrolled)
{
    g_signal_connect(scrolled, "map", G_CALLBACK(listen_to_window), NULL);
}

static void measure(GtkWidget *box, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    GtkScrolledWindow *scrolled = GTK_SCROLLED_WINDOW(gtk_widget_get_first_child(box));
    gtk_widget_measure(GTK_WIDGET(scrolled), orientation, -1, least, natural, NULL, NULL);
    if (orientation == GTK_ORIENTATION_HORIZONTAL || for_size < 0)
        return;
    GtkWidget *content =
        gtk_viewport_get_child(GTK_VIEWPORT(gtk_scrolled_window_get_child(scrolled)));
    int least_width = 0, natural_width = 0, height = 0, bar = 0;
    gtk_widget_measure(content, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, &natural_width, NULL,
                       NULL);
    /* Content that does not fill the width is laid out at its natural one, and wraps there. */
    int width =
        gtk_widget_get_halign(content) == GTK_ALIGN_FILL ? for_size : MIN(for_size, natural_width);
    gtk_widget_measure(content, orientation, MAX(least_width, width), &height, NULL, NULL, NULL);
    if (least_width > for_size)
        gtk_widget_measure(gtk_scrolled_window_get_hscrollbar(scrolled), orientation, -1, &bar,
                           NULL, NULL, NULL);
    GtkPolicyType sideways = GTK_POLICY_NEVER;
    gtk_scrolled_window_get_policy(scrolled, &sideways, NULL);
    *natural = MAX(*least, height + bar);
    if (sideways != GTK_POLICY_NEVER)
        *least = *natural;
}

void reader_follow_height(GtkWidget *box)
{
    widget_measure_with(box, measure);
}
