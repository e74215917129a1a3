/* A switch for each component, and what the choice costs. Nothing changes until it is applied. */
#pragma once

#include "gui/controller.h"
#include "gui/model/model_components.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_COMPONENT_LIST (outrider_component_list_get_type())
G_DECLARE_FINAL_TYPE(OutriderComponentList, outrider_component_list, OUTRIDER, COMPONENT_LIST,
                     GtkBox)

/* For the dialog in front. In the settings it has a button of its own, for "dialog.confirm". */
GtkWidget *outrider_component_list_new(OutriderController *controller);
const ComponentForm *outrider_component_list_form(OutriderComponentList *self);
