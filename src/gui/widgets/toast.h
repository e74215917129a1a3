/*
 * The launcher's own message, which floats over the page and goes by itself. Its time runs only
 * while it can be read: the window is in front, no dialog covers it, and the player is not on it.
 */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_TOAST (outrider_toast_get_type())
G_DECLARE_FINAL_TYPE(OutriderToast, outrider_toast, OUTRIDER, TOAST, GtkBox)

GtkWidget *outrider_toast_new(OutriderController *controller);
