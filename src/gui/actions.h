/* The window's "win." actions: each turns a control into a request to the model. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

/* Puts them on the window, and keeps their states in step with the model. The window owns them. */
GActionMap *actions_install(GtkWindow *window, OutriderController *controller);
