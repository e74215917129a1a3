/* Markdown on screen, as text that can be selected. Links go to the window's "open-link" action. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

/* Replaces the box's children with one widget for each block. `pictures` (FeedPicture) may be NULL.
 */
void markdown_view_fill(GtkBox *box, OutriderController *controller, const char *markdown,
                        const GPtrArray *pictures);
