/*
 * PNG and JPEG, through gdk-pixbuf. No other decoder is ever given a byte. Safe on any thread.
 * Only a JPEG is turned upright, as gdk-pixbuf does not read a PNG's EXIF orientation.
 */
#pragma once

#include "base/fail.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Of a file that is decoded: 8K art has 33 million. */
#define IMAGE_MAX_PIXELS 64000000

typedef struct {
    int width, height;
} ImageSize;

/*
 * Upright, at exactly this size: it is scaled to cover it, and cropped equally on both sides.
 * FAIL_DAMAGED, with a message that completes "The picture cannot be shown: …".
 */
GdkPixbuf *image_decode_covering(GBytes *bytes, ImageSize size, GError **error);

/*
 * Encodes it anew: upright, without its metadata, and scaled down until it fits both `*size` and
 * `max_bytes`. `*size` becomes its own. It fails as the function above does.
 */
GBytes *image_shrink(GBytes *bytes, ImageSize *size, gsize max_bytes, GError **error);
