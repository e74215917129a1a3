#include "image/image.h"

#include <math.h>
#include <string.h>

#define JPEG_QUALITY "86"
/* A PNG keeps text and pixel art sharp, which is worth this many times a JPEG's bytes. */
#define PNG_ALLOWANCE 2

static const char *type_of(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size >= 4 && memcmp(data, "\x89PNG", 4) == 0)
        return "png";
    return size >= 3 && memcmp(data, "\xff\xd8\xff", 3) == 0 ? "jpeg" : NULL;
}

static ImageSize times(ImageSize size, double factor)
{
    return (ImageSize){MAX(1, (int)lround(size.width * factor)),
                       MAX(1, (int)lround(size.height * factor))};
}

static ImageSize size_of(const GdkPixbuf *pixbuf)
{
    return (ImageSize){gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf)};
}

/* By how much `size` must be scaled to just fit in `box`. */
static double factor_to_fit(ImageSize size, ImageSize box)
{
    return MIN((double)box.width / size.width, (double)box.height / size.height);
}

typedef struct {
    const ImageSize *to_cover; /* NULL for the file's own size */
    gboolean is_jpeg, is_huge;
    int rows; /* the loader takes a file that is cut short for a whole one */
} ImageDecoding;

static void choose_size(GdkPixbufLoader *loader, int width, int height, ImageDecoding *decoding)
{
    /* A size of zero stops the loader before it allocates anything. */
    decoding->is_huge = (gint64)width * height > IMAGE_MAX_PIXELS;
    if (decoding->is_huge) {
        gdk_pixbuf_loader_set_size(loader, 0, 0);
    } else if (decoding->to_cover && decoding->is_jpeg) {
        /* JPEG is decoded several times faster at a half, a quarter or an eighth. */
        double spare = factor_to_fit(*decoding->to_cover, (ImageSize){width, height});
        int step = spare >= 8 ? 8 : spare >= 4 ? 4 : spare >= 2 ? 2 : 1;
        gdk_pixbuf_loader_set_size(loader, (width + step - 1) / step, (height + step - 1) / step);
    }
}

static void count_rows(GdkPixbufLoader *loader, int x, int y, int width, int height, int *rows)
{
    *rows = MAX(*rows, y + height);
}

static GdkPixbuf *decode(GBytes *bytes, const ImageSize *to_cover, GError **error)
{
    const char *type = type_of(bytes);
    g_autoptr(GdkPixbufLoader) loader = type ? gdk_pixbuf_loader_new_with_type(type, NULL) : NULL;
    if (!loader)
        return fail_null(error, FAIL_DAMAGED, _("it is not a PNG or a JPEG. Save it as one."));
    ImageDecoding decoding = {to_cover, g_str_equal(type, "jpeg")};
    g_signal_connect(loader, "size-prepared", G_CALLBACK(choose_size), &decoding);
    g_signal_connect(loader, "area-updated", G_CALLBACK(count_rows), &decoding.rows);
    gboolean read = gdk_pixbuf_loader_write_bytes(loader, bytes, NULL);
    read = gdk_pixbuf_loader_close(loader, NULL) && read;
    if (decoding.is_huge)
        return fail_null(error, FAIL_DAMAGED,
                         _("it has more than %d million pixels. Save it smaller."),
                         IMAGE_MAX_PIXELS / 1000000);
    GdkPixbuf *pixbuf = read ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (!pixbuf || decoding.rows < gdk_pixbuf_get_height(pixbuf))
        return fail_null(error, FAIL_DAMAGED, _("the file is damaged. Save it again."));
    return gdk_pixbuf_apply_embedded_orientation(pixbuf);
}

/*
 * GDK_INTERP_BILINEAR averages every pixel when it reduces, but its table grows with the square of
 * the ratio, so a large one takes steps.
 */
static GdkPixbuf *resize(GdkPixbuf *pixbuf, ImageSize size)
{
    g_autoptr(GdkPixbuf) result = g_object_ref(pixbuf);
    for (;;) {
        int width = gdk_pixbuf_get_width(result), height = gdk_pixbuf_get_height(result);
        if (width == size.width && height == size.height)
            return g_steal_pointer(&result);
        g_autoptr(GdkPixbuf) larger = g_steal_pointer(&result);
        result = gdk_pixbuf_scale_simple(larger, MAX(size.width, width / 8),
                                         MAX(size.height, height / 8), GDK_INTERP_BILINEAR);
        if (!result)
            g_error("out of memory");
    }
}

GdkPixbuf *image_decode_covering(GBytes *bytes, ImageSize size, GError **error)
{
    g_autoptr(GdkPixbuf) whole = decode(bytes, &size, error);
    if (!whole)
        return NULL;
    ImageSize all = size_of(whole), part = times(size, factor_to_fit(size, all));
    g_autoptr(GdkPixbuf) middle =
        gdk_pixbuf_new_subpixbuf(whole, (all.width - part.width) / 2,
                                 (all.height - part.height) / 2, part.width, part.height);
    return resize(middle, size);
}

static gboolean is_opaque(const GdkPixbuf *pixbuf)
{
    ImageSize size = size_of(pixbuf);
    for (int y = 0; gdk_pixbuf_get_has_alpha(pixbuf) && y < size.height; y++) {
        const guint8 *row =
            gdk_pixbuf_read_pixels(pixbuf) + (gsize)y * (gsize)gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < size.width; x++)
            if (row[4 * x + 3] != 255)
                return FALSE;
    }
    return TRUE;
}

/* `option` may be NULL. */
static GBytes *save(GdkPixbuf *pixbuf, const char *type, const char *option, const char *value)
{
    char *data = NULL;
    gsize size = 0;
    g_autoptr(GError) error = NULL;
    if (!gdk_pixbuf_save_to_buffer(pixbuf, &data, &size, type, &error, option, value, NULL))
        g_error("%s", error->message); /* only for want of memory */
    return g_bytes_new_take(data, size);
}

static GBytes *encode(GdkPixbuf *pixbuf, gboolean was_png, gboolean opaque, gsize max_bytes)
{
    g_autoptr(GBytes) png = was_png ? save(pixbuf, "png", NULL, NULL) : NULL;
    g_autoptr(GBytes) jpeg = opaque ? save(pixbuf, "jpeg", "quality", JPEG_QUALITY) : NULL;
    gboolean lossless =
        png &&
        (!jpeg || g_bytes_get_size(png) <= MIN(max_bytes, PNG_ALLOWANCE * g_bytes_get_size(jpeg)));
    return g_bytes_ref(lossless ? png : jpeg);
}

GBytes *image_shrink(GBytes *bytes, ImageSize *size, gsize max_bytes, GError **error)
{
    g_autoptr(GdkPixbuf) whole = decode(bytes, NULL, error);
    if (!whole)
        return NULL;
    gboolean was_png = g_str_equal(type_of(bytes), "png"), opaque = is_opaque(whole);
    *size = times(size_of(whole), MIN(1, factor_to_fit(size_of(whole), *size)));
    for (;; *size = times(*size, 0.75)) {
        g_autoptr(GdkPixbuf) scaled = resize(whole, *size);
        g_autoptr(GBytes) encoded = encode(scaled, was_png, opaque, max_bytes);
        if (g_bytes_get_size(encoded) <= max_bytes)
            return g_steal_pointer(&encoded);
    }
}
