/* The button that stands for a news item or a release: its picture or its first words. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_CARD (outrider_card_get_type())
G_DECLARE_FINAL_TYPE(OutriderCard, outrider_card, OUTRIDER, CARD, GtkButton)

/* Each is for the model's present feed, and is to be replaced when that is. */
GtkWidget *outrider_card_new_for_news(OutriderController *controller, guint index);
GtkWidget *outrider_card_new_for_release(OutriderController *controller,
                                         const FeedRelease *release);
