/* GTK's start-up, and the style sheet that takes the place of its theme. */
#pragma once

#include <gtk/gtk.h>

/* Before any thread starts. FALSE when there is no display. */
gboolean theme_start_gtk(void);
/* As late as can be, before the first window is shown. */
void theme_await_fonts(void);
/* `accent` is "#rrggbb", or NULL for the default. */
void theme_apply(const char *accent);
/*
 * GTK's own dialogs need GTK's own theme, loaded before they are made. It stays until the result
 * is unreferenced.
 */
GObject *theme_borrow_stock(void);
