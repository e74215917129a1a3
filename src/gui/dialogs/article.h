/* The dialog that shows one piece of news, or the studio's notice, in full. */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_ARTICLE (outrider_article_get_type())
G_DECLARE_FINAL_TYPE(OutriderArticle, outrider_article, OUTRIDER, ARTICLE, GtkBox)

GtkWidget *outrider_article_new(OutriderController *controller);
GtkWidget *outrider_article_new_for_notice(OutriderController *controller);
