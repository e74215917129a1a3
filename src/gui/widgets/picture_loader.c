#include "gui/widgets/picture_loader.h"

cairo_surface_t *picture_decode(const FeedPicture *picture, ImageSize size)
{
    g_autoptr(GBytes) bytes = feed_picture_read(picture);
    g_autoptr(GError) error = NULL;
    g_autoptr(GdkPixbuf) pixbuf = bytes ? image_decode_covering(bytes, size, &error) : NULL;
    if (error)
        g_info("A picture of the news cannot be shown: %s", error->message);
    if (!pixbuf)
        return NULL;
    cairo_format_t format =
        gdk_pixbuf_get_has_alpha(pixbuf) ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24;
    cairo_surface_t *surface = cairo_image_surface_create(format, size.width, size.height);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS) {
        cairo_surface_destroy(surface);
        return NULL;
    }
    g_autoptr(GdkTexture) texture = gdk_texture_new_for_pixbuf(pixbuf);
    gdk_texture_download(texture, cairo_image_surface_get_data(surface),
                         (gsize)cairo_image_surface_get_stride(surface));
    cairo_surface_mark_dirty(surface);
    return surface;
}

typedef struct {
    FeedPicture *picture;
    ImageSize size;
    GCancellable *cancellable;
    PictureLoaded loaded;
    gpointer user;
    cairo_surface_t *surface;
} PictureLoad;

static void deliver(gpointer data)
{
    PictureLoad *load = data;
    if (!g_cancellable_is_cancelled(load->cancellable))
        load->loaded(load->user, g_steal_pointer(&load->surface));
    g_clear_pointer(&load->surface, cairo_surface_destroy);
    g_object_unref(load->cancellable);
    feed_picture_unref(load->picture);
    g_free(load);
}

static void work(gpointer data, gpointer unused)
{
    PictureLoad *load = data;
    if (!g_cancellable_is_cancelled(load->cancellable))
        load->surface = picture_decode(load->picture, load->size);
    g_idle_add_once(deliver, load);
}

static gpointer new_pool(gpointer unused)
{
    return g_thread_pool_new(work, NULL, 1, FALSE, NULL);
}

void picture_load(FeedPicture *picture, ImageSize size, GCancellable *cancellable,
                  PictureLoaded loaded, gpointer user)
{
    static GOnce pool = G_ONCE_INIT;
    PictureLoad load = {feed_picture_ref(picture), size, g_object_ref(cancellable), loaded, user};
    g_thread_pool_push(g_once(&pool, new_pool, NULL), g_memdup2(&load, sizeof load), NULL);
}
