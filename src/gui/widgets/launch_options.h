/* The installed release's launch options, as the Play button and the offer after a crash show them.
 */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

gboolean launch_options_exist(OutriderController *controller);
/* The one that Play starts; NULL for the usual start. Good until the model changes. */
const LaunchEntry *launch_options_chosen(OutriderController *controller);

/* A button whose menu chooses what Play starts. */
GtkWidget *launch_options_menu_new(OutriderController *controller);
/* Buttons that start the game in each other way, or offer its prerequisites. NULL for none. */
GtkWidget *launch_options_remedies_new(OutriderController *controller);
