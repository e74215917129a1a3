/* The launcher's window: its art, keys and language, and what it does while the game runs. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_WINDOW (outrider_window_get_type())
G_DECLARE_FINAL_TYPE(OutriderWindow, outrider_window, OUTRIDER, WINDOW, GtkWindow)

/* Closing only hides it and stops the model, whose jobs the caller then waits for. */
GtkWindow *outrider_window_new(OutriderController *controller);
