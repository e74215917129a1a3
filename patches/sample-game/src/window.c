#include "game.h"

#include <gtk/gtk.h>

#define STYLE                                                                                      \
    "window { background: #14201a; color: #e4f2e6; }"                                              \
    "label { font: 16px 'Segoe UI', 'DejaVu Sans', sans-serif; margin: 32px; }"

gboolean window_show(const char *title, const char *text)
{
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    if (!gtk_init_check())
        return FALSE;
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_data(style, STYLE, -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

    GtkWindow *window = GTK_WINDOW(gtk_window_new());
    gtk_window_set_title(window, title);
    gtk_window_set_child(window, gtk_label_new(text));
    gtk_window_present(window);
    while (g_list_model_get_n_items(gtk_window_get_toplevels()) > 0)
        g_main_context_iteration(NULL, TRUE);
    return TRUE;
}
