/* Asks which components to install: DIALOG_COMPONENTS and DIALOG_LANGUAGE_COMPONENTS. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_COMPONENTS (outrider_components_get_type())
G_DECLARE_FINAL_TYPE(OutriderComponents, outrider_components, OUTRIDER, COMPONENTS, GtkBox)

GtkWidget *outrider_components_new(OutriderController *controller);
