#include "gui/widgets/picture.h"

#include "gui/model/model_feed.h"
#include "gui/widgets/picture_loader.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#include <math.h>

#define BANNER_LEAST_ASPECT 2.4
#define NEAR_SCREEN 300.0F /* pixels above and below what is on show */
#define TEXT_MARGIN 12

struct _OutriderPicture {
    GtkWidget parent;
    OutriderController *controller;
    FeedPicture *picture;
    PictureFit fit;
    char *description;
    cairo_surface_t *surface;
    ImageSize asked; /* of the latest load */
    guint serial;    /* the model's pictures_serial at that time */
    gboolean missing;
    GCancellable *loading; /* NULL between loads */
    GdkFrameClock *clock;  /* while it is mapped */
};

G_DEFINE_FINAL_TYPE(OutriderPicture, outrider_picture, GTK_TYPE_WIDGET)

static GtkSizeRequestMode outrider_picture_get_request_mode(GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void outrider_picture_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                     int *least, int *natural, int *least_baseline,
                                     int *natural_baseline)
{
    const OutriderPicture *self = OUTRIDER_PICTURE(widget);
    int width = scale_px(self->picture->width);
    double aspect = (double)self->picture->width / self->picture->height;
    *least = *natural = 0;
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        *natural = self->fit == PICTURE_WHOLE ? width : 0;
    else if (for_size >= 0 && self->fit == PICTURE_WHOLE)
        *least = *natural = (int)ceil(MIN(for_size, width) / aspect);
    else if (for_size >= 0 && self->fit == PICTURE_BANNER)
        *least = *natural = (int)ceil(for_size / MAX(aspect, BANNER_LEAST_ASPECT));
}

/* In the screen's own pixels; zero while it is far from what its scrolled window shows. */
static ImageSize size_to_load(OutriderPicture *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkWidget *frame = GTK_WIDGET(gtk_widget_get_root(widget));
    graphene_rect_t box;
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_compute_bounds(widget, frame, &box) ||
        box.size.width < 1 || box.size.height < 1 ||
        box.origin.y + box.size.height < -NEAR_SCREEN ||
        box.origin.y > (float)gtk_widget_get_height(frame) + NEAR_SCREEN)
        return (ImageSize){0};
    float scale = (float)gtk_widget_get_scale_factor(widget);
    return (ImageSize){(int)roundf(box.size.width * scale), (int)roundf(box.size.height * scale)};
}

static gboolean needs_load(OutriderPicture *self, ImageSize size)
{
    guint serial = outrider_controller_model(self->controller)->news.pictures_serial;
    return size.width && (size.width != self->asked.width || size.height != self->asked.height ||
                          (self->missing && serial != self->serial));
}

static void load(OutriderPicture *self);

static void on_loaded(gpointer user, cairo_surface_t *surface)
{
    OutriderPicture *self = user;
    g_clear_object(&self->loading);
    if (surface || !self->missing)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->missing = !surface;
    if (surface) {
        g_clear_pointer(&self->surface, cairo_surface_destroy);
        self->surface = surface;
    } else {
        model_want_picture(outrider_controller_edit(self->controller), self->picture);
    }
    load(self);
}

/* One load at a time, so that resizing the window queues no work. */
static void load(OutriderPicture *self)
{
    ImageSize size = size_to_load(self);
    if (self->loading || !needs_load(self, size))
        return;
    self->asked = size;
    self->serial = outrider_controller_model(self->controller)->news.pictures_serial;
    self->loading = g_cancellable_new();
    picture_load(self->picture, size, self->loading, on_loaded, self);
}

gboolean outrider_picture_is_loading(OutriderPicture *self)
{
    return self->loading || needs_load(self, size_to_load(self));
}

static void draw_description(OutriderPicture *self, GtkSnapshot *snapshot, int width, int height)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, self->description);
    pango_layout_set_width(layout, MAX(1, width - 2 * TEXT_MARGIN) * PANGO_SCALE);
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    int text_height = 0;
    pango_layout_get_pixel_size(layout, NULL, &text_height);
    gtk_snapshot_render_layout(snapshot, gtk_widget_get_style_context(widget), TEXT_MARGIN,
                               MAX(0, height - text_height) / 2.0, layout);
}

static void outrider_picture_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    OutriderPicture *self = OUTRIDER_PICTURE(widget);
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height);
    if (!self->surface) {
        gtk_snapshot_append_color(snapshot, &(GdkRGBA){1, 1, 1, 0.05F}, &area);
        if (self->missing && self->description)
            draw_description(self, snapshot, width, height);
    } else if (width > 0 && height > 0) {
        widget_draw_surface(snapshot, self->surface, width, height);
    }
}

/* Only a frame moves or resizes it, and by its end the work of that frame is done. */
static void outrider_picture_map(GtkWidget *widget)
{
    OutriderPicture *self = OUTRIDER_PICTURE(widget);
    GTK_WIDGET_CLASS(outrider_picture_parent_class)->map(widget);
    self->clock = gtk_widget_get_frame_clock(widget);
    g_signal_connect_swapped(self->clock, "after-paint", G_CALLBACK(load), self);
}

static void outrider_picture_unmap(GtkWidget *widget)
{
    OutriderPicture *self = OUTRIDER_PICTURE(widget);
    g_signal_handlers_disconnect_by_data(self->clock, self);
    GTK_WIDGET_CLASS(outrider_picture_parent_class)->unmap(widget);
}

static void update(OutriderPicture *self)
{
    if (self->missing)
        load(self);
}

GtkWidget *outrider_picture_new(OutriderController *controller, FeedPicture *picture,
                                PictureFit fit, const char *description)
{
    gboolean described = description && *description;
    OutriderPicture *self =
        g_object_new(OUTRIDER_TYPE_PICTURE, "overflow", GTK_OVERFLOW_HIDDEN, "accessible-role",
                     described ? GTK_ACCESSIBLE_ROLE_IMG : GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    self->controller = controller;
    self->picture = feed_picture_ref(picture);
    self->fit = fit;
    self->description = described ? g_strdup(description) : NULL;
    if (described)
        widget_set_accessible_name(self, description);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_picture_finalize(GObject *object)
{
    OutriderPicture *self = OUTRIDER_PICTURE(object);
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
    g_clear_pointer(&self->surface, cairo_surface_destroy);
    feed_picture_unref(self->picture);
    g_free(self->description);
    G_OBJECT_CLASS(outrider_picture_parent_class)->finalize(object);
}

static void outrider_picture_class_init(OutriderPictureClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_picture_finalize;
    widget_class->get_request_mode = outrider_picture_get_request_mode;
    widget_class->measure = outrider_picture_measure;
    widget_class->snapshot = outrider_picture_snapshot;
    widget_class->map = outrider_picture_map;
    widget_class->unmap = outrider_picture_unmap;
    gtk_widget_class_set_css_name(widget_class, "picture");
}

static void outrider_picture_init(OutriderPicture *self)
{
}
