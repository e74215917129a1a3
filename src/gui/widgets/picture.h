/*
 * A picture of the feed. It takes its room at once, so that no text moves when it comes, and is
 * fetched and decoded only once it is near the screen. It is kept at the size that it is drawn at.
 */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_PICTURE (outrider_picture_get_type())
G_DECLARE_FINAL_TYPE(OutriderPicture, outrider_picture, OUTRIDER, PICTURE, GtkWidget)

typedef enum {
    PICTURE_WHOLE,  /* at its own size, or as much smaller as the width needs */
    PICTURE_BANNER, /* as wide as there is room, and cropped if it is tall */
    PICTURE_FILL,   /* asks for no room, and is cropped to fill what it gets */
} PictureFit;

/* `description` is for screen readers, and shows while the picture is missing. It may be NULL. */
GtkWidget *outrider_picture_new(OutriderController *controller, FeedPicture *picture,
                                PictureFit fit, const char *description);
/* Whether it is near the screen, and has yet to be looked for in the cache and decoded. */
gboolean outrider_picture_is_loading(OutriderPicture *self);
