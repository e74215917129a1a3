/*
 * All that the window shows in one language. It keeps no state that matters, so to change the
 * language the window makes a new one.
 */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_VIEW (outrider_view_get_type())
G_DECLARE_FINAL_TYPE(OutriderView, outrider_view, OUTRIDER, VIEW, GtkBox)

GtkWidget *outrider_view_new(OutriderController *controller);
/* Puts the focus where the keyboard is most likely wanted. */
void outrider_view_take_focus(OutriderView *self);
/* What Enter does: confirms the dialog in front, or else presses the main button. */
void outrider_view_confirm(OutriderView *self);
/* "game", "news" or "notes". */
void outrider_view_show_page(OutriderView *self, const char *page);
void outrider_view_show_notes(OutriderView *self, const char *version);
