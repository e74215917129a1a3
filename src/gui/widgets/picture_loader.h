/*
 * Reads and decodes the feed's pictures on one worker thread, so that no frame waits for them and
 * twenty of them take no more than one core.
 */
#pragma once

#include "engine/feed_picture.h"
#include "image/image.h"

#include <gtk/gtk.h>

/* Blocks. The picture at exactly that size; NULL while it is not cached, or cannot be decoded. */
cairo_surface_t *picture_decode(const FeedPicture *picture, ImageSize size);

/* Takes the surface, which is as picture_decode gives it. */
typedef void (*PictureLoaded)(gpointer user, cairo_surface_t *surface);

/* Calls `loaded` from the main loop, unless the load is cancelled before that. */
void picture_load(FeedPicture *picture, ImageSize size, GCancellable *cancellable,
                  PictureLoaded loaded, gpointer user);
