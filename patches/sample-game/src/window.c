#include "game.h"

#include <gtk/gtk.h>

#define STYLE                                                                                      \
    "window { background: #14201a; color: #e4f2e6; }"                                              \
    "label { font: 16px 'Segoe UI', 'DejaVu Sans', sans-serif; }"                                  \
    "window > box { margin: 32px; } .update { color: #ffd866; }"

typedef struct {
    const Screen *screen;
    GtkWidget *line, *restart;
} Banner;

static gboolean look_for_update(gpointer data)
{
    const Banner *banner = data;
    g_autofree char *line = banner->screen->update_line();
    gtk_label_set_text(GTK_LABEL(banner->line), line ? line : "");
    gtk_widget_set_visible(banner->line, line != NULL);
    gtk_widget_set_visible(banner->restart, line != NULL);
    return G_SOURCE_CONTINUE;
}

static void on_restart(GtkWindow *window)
{
    if (request_restart())
        gtk_window_close(window);
}

gboolean window_show(const Screen *screen)
{
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    if (!gtk_init_check())
        return FALSE;
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_data(style, STYLE, -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

    GtkWindow *window = GTK_WINDOW(gtk_window_new());
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 16));
    Banner banner = {screen, gtk_label_new(NULL), gtk_button_new_with_label(screen->restart_label)};
    gtk_widget_add_css_class(banner.line, "update");
    g_signal_connect_swapped(banner.restart, "clicked", G_CALLBACK(on_restart), window);
    gtk_box_append(box, gtk_label_new(screen->text));
    gtk_box_append(box, banner.line);
    gtk_box_append(box, banner.restart);
    gtk_window_set_title(window, screen->title);
    gtk_window_set_child(window, GTK_WIDGET(box));
    look_for_update(&banner);
    guint timer = g_timeout_add_seconds(1, look_for_update, &banner);
    g_signal_connect_swapped(window, "destroy", G_CALLBACK(g_source_remove),
                             GUINT_TO_POINTER(timer));
    gtk_window_present(window);
    while (g_list_model_get_n_items(gtk_window_get_toplevels()) > 0)
        g_main_context_iteration(NULL, TRUE);
    return TRUE;
}
