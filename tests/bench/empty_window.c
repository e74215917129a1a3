/* The yardstick of the window's benchmark: the least that a GTK 4 program of its size can be. */
#include <gtk/gtk.h>

int main(void)
{
    gtk_init();
    GtkWindow *window = GTK_WINDOW(gtk_window_new());
    gtk_window_set_default_size(window, 1100, 680);
    gtk_window_present(window);
    while (g_list_model_get_n_items(gtk_window_get_toplevels()) > 0)
        g_main_context_iteration(NULL, TRUE);
    return 0;
}
