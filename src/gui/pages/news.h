/* The News tab: a card for every item, the pinned one first. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_NEWS (outrider_news_get_type())
G_DECLARE_FINAL_TYPE(OutriderNews, outrider_news, OUTRIDER, NEWS, GtkBox)

GtkWidget *outrider_news_new(OutriderController *controller);
