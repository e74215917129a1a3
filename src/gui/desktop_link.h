/* Shows the window's work on the desktop around it: the taskbar, notifications and sleep. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_DESKTOP_LINK (outrider_desktop_link_get_type())
G_DECLARE_FINAL_TYPE(OutriderDesktopLink, outrider_desktop_link, OUTRIDER, DESKTOP_LINK, GObject)

/* Made after the first frame, and let go before the window. */
OutriderDesktopLink *outrider_desktop_link_new(GtkWindow *window, OutriderController *controller);
