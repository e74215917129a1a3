/* Asks before the game's prerequisites are installed, and shows how each of them fares. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_PREREQUISITES (outrider_prerequisites_get_type())
G_DECLARE_FINAL_TYPE(OutriderPrerequisites, outrider_prerequisites, OUTRIDER, PREREQUISITES, GtkBox)

GtkWidget *outrider_prerequisites_new(OutriderController *controller);
