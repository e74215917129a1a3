#include "gui/widgets/backdrop.h"

#include "gui/model/model_feed.h"
#include "gui/widgets/picture_loader.h"
#include "gui/widgets/widgets.h"

#define WIDEST_SOURCE 2560       /* keeps 8K art from costing 130 MB */
#define LIGHTEST_UNDER_TEXT 88.0 /* of 255, before the shade's own colour; a contrast of 4.5 */
#define SAMPLE_STEP 6

typedef struct {
    double at, alpha;
} Stop;

struct _OutriderBackdrop {
    GtkWidget parent;
    OutriderController *controller;
    char *path;
    FeedPicture *art; /* the season's, which goes before `path`; may be NULL */
    gboolean chosen;  /* those two have been set */
    gboolean art_missing;
    guint serial;          /* the model's pictures_serial at the last load */
    gboolean wanted;       /* a load is to start, once the size is known */
    GCancellable *loading; /* NULL between loads */
    cairo_surface_t *source, *scaled;
};

G_DEFINE_FINAL_TYPE(OutriderBackdrop, outrider_backdrop, GTK_TYPE_WIDGET)

/* Fills the size, and crops what is left over equally from both sides. */
static cairo_surface_t *cover(cairo_surface_t *source, int width, int height)
{
    double source_width = cairo_image_surface_get_width(source);
    double source_height = cairo_image_surface_get_height(source);
    double scale = MAX(width / source_width, height / source_height);
    cairo_surface_t *result = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cairo = cairo_create(result);
    cairo_translate(cairo, (width - source_width * scale) / 2,
                    (height - source_height * scale) / 2);
    cairo_scale(cairo, scale, scale);
    cairo_set_source_surface(cairo, source, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE);
    cairo_paint(cairo);
    cairo_destroy(cairo);
    return result;
}

/* Draws a gradient one pixel thick and stretches it, which is several times faster. */
static void shade(cairo_surface_t *picture, gboolean downwards, const Stop *stops, gsize count)
{
    int width = downwards ? 1 : cairo_image_surface_get_width(picture);
    int height = downwards ? cairo_image_surface_get_height(picture) : 1;
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, 0, width - 1, height - 1);
    for (gsize i = 0; i < count; i++)
        cairo_pattern_add_color_stop_rgba(gradient, stops[i].at, 0.027, 0.035, 0.08,
                                          stops[i].alpha);
    cairo_surface_t *strip = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_t *cairo = cairo_create(strip);
    cairo_set_source(cairo, gradient);
    cairo_paint(cairo);
    cairo_destroy(cairo);

    cairo = cairo_create(picture);
    cairo_set_source_surface(cairo, strip, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_REPEAT);
    cairo_paint(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(strip);
    cairo_pattern_destroy(gradient);
}

/* The mean luma of the lightest row where the headline and the tagline end, left of the middle. */
static double lightness_under_text(cairo_surface_t *picture)
{
    cairo_surface_flush(picture);
    const guchar *data = cairo_image_surface_get_data(picture);
    gsize stride = (gsize)cairo_image_surface_get_stride(picture);
    int width = cairo_image_surface_get_width(picture);
    int height = cairo_image_surface_get_height(picture);
    double lightest = 0;
    for (int y = height / 4; y < height * 2 / 3; y += SAMPLE_STEP) {
        const guint32 *row = (gconstpointer)(data + (gsize)y * stride);
        double sum = 0;
        int count = 0;
        for (int x = width / 3; x <= width / 2; x += SAMPLE_STEP, count++)
            sum +=
                0.21 * (row[x] >> 16 & 0xff) + 0.72 * (row[x] >> 8 & 0xff) + 0.07 * (row[x] & 0xff);
        lightest = MAX(lightest, sum / count);
    }
    return lightest;
}

static cairo_surface_t *fit(cairo_surface_t *source, int width, int height)
{
    static const Stop down[] = {{0, 0.78}, {0.08, 0.6},  {0.15, 0.24}, {0.21, 0.07}, {0.28, 0},
                                {0.55, 0}, {0.68, 0.25}, {0.82, 0.68}, {1, 0.85}};
    cairo_surface_t *scaled = cover(source, width, height);
    /* Light art needs a deeper shade under the text, and more room for it to fade. */
    double more = MAX(0, 1 - LIGHTEST_UNDER_TEXT / MAX(1, lightness_under_text(scaled)) - 0.24);
    const Stop across[] = {{0, 0.78},           {0.25, 0.64 + more / 5},
                           {0.48, 0.24 + more}, {0.62, 0.04 + more * 0.7},
                           {0.7, more * 0.3},   {0.82, 0}};
    shade(scaled, FALSE, across, G_N_ELEMENTS(across));
    shade(scaled, TRUE, down, G_N_ELEMENTS(down));
    return scaled;
}

/* What a worker thread is given, and what it makes. */
typedef struct {
    char *path;
    FeedPicture *art;
    int width, height;
    gboolean art_missing;
    gboolean art_only; /* what stands in for it is on show already */
    cairo_surface_t *source, *scaled;
} Load;

static void load_free(gpointer data)
{
    Load *load = data;
    g_clear_pointer(&load->source, cairo_surface_destroy);
    g_clear_pointer(&load->scaled, cairo_surface_destroy);
    g_free(load->path);
    feed_picture_unref(load->art);
    g_free(load);
}

static cairo_surface_t *decode_file(const char *path)
{
    g_autoptr(GdkTexture) texture = widget_load_picture(path, RESOURCE("art/default.jpg"));
    int width = gdk_texture_get_width(texture);
    int height = gdk_texture_get_height(texture);
    cairo_surface_t *source = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (cairo_surface_status(source) != CAIRO_STATUS_SUCCESS) {
        cairo_surface_destroy(source);
        return NULL;
    }
    gdk_texture_download(texture, cairo_image_surface_get_data(source),
                         (gsize)cairo_image_surface_get_stride(source));
    cairo_surface_mark_dirty(source);
    for (; width > WIDEST_SOURCE && height > 1; width /= 2, height /= 2) {
        cairo_surface_t *half = cover(source, width / 2, height / 2);
        cairo_surface_destroy(source);
        source = half;
    }
    return source;
}

static void decode(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Load *load = data;
    if (load->art)
        load->source = picture_decode(load->art, (ImageSize){load->art->width, load->art->height});
    load->art_missing = load->art && !load->source;
    if (!load->source && !load->art_only)
        load->source = decode_file(load->path);
    if (load->source)
        load->scaled = fit(load->source, load->width, load->height);
    g_task_return_boolean(task, TRUE);
}

static void on_decoded(GObject *source, GAsyncResult *result, gpointer data)
{
    /* FALSE once the load is cancelled, when the widget may be gone. */
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    OutriderBackdrop *self = data;
    Load *load = g_task_get_task_data(G_TASK(result));
    g_clear_object(&self->loading);
    self->art_missing = load->art_missing;
    if (load->art_missing)
        model_want_picture(outrider_controller_edit(self->controller), load->art);
    if (!load->source)
        return;
    g_clear_pointer(&self->source, cairo_surface_destroy);
    g_clear_pointer(&self->scaled, cairo_surface_destroy);
    self->source = g_steal_pointer(&load->source);
    self->scaled = g_steal_pointer(&load->scaled);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void cancel_load(OutriderBackdrop *self)
{
    g_cancellable_cancel(self->loading);
    g_clear_object(&self->loading);
}

/* After a frame, so that the first one has the cores to itself. */
static void start_load(OutriderBackdrop *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    int scale = gtk_widget_get_scale_factor(widget);
    int width = gtk_widget_get_width(widget) * scale,
        height = gtk_widget_get_height(widget) * scale;
    if (!self->wanted || width <= 0 || height <= 0)
        return;
    self->wanted = FALSE;
    self->serial = outrider_controller_model(self->controller)->news.pictures_serial;
    cancel_load(self);
    self->loading = g_cancellable_new();

    Load *load = g_new0(Load, 1);
    *load = (Load){g_strdup(self->path), feed_picture_ref(self->art), width, height,
                   .art_only = self->art_missing};
    g_autoptr(GTask) task = g_task_new(NULL, self->loading, on_decoded, self);
    g_task_set_task_data(task, load, load_free);
    g_task_run_in_thread(task, decode);
}

static void outrider_backdrop_realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(outrider_backdrop_parent_class)->realize(widget);
    g_signal_connect_object(gtk_widget_get_frame_clock(widget), "after-paint",
                            G_CALLBACK(start_load), widget, G_CONNECT_SWAPPED);
}

static void outrider_backdrop_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    OutriderBackdrop *self = OUTRIDER_BACKDROP(widget);
    int width = gtk_widget_get_width(widget);
    int height = gtk_widget_get_height(widget);
    int scale = gtk_widget_get_scale_factor(widget);
    if (width <= 0 || height <= 0 || !self->source)
        return;
    if (cairo_image_surface_get_width(self->scaled) != width * scale ||
        cairo_image_surface_get_height(self->scaled) != height * scale) {
        cairo_surface_destroy(self->scaled);
        self->scaled = fit(self->source, width * scale, height * scale);
    }
    widget_draw_surface(snapshot, self->scaled, width, height);
}

/* It waits for the cached feed, so that no other art flashes before the season's. */
static void update(OutriderBackdrop *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const Profile *profile = outrider_controller_profile(self->controller);
    const char *path = outrider_controller_text(self->controller, profile->art);
    FeedPicture *art = model->feed ? model->feed->season.art : NULL;
    if (!model->news.known)
        return;
    if (!self->chosen || g_strcmp0(path, self->path) != 0 || !feed_picture_equal(art, self->art)) {
        cancel_load(self);
        g_free(self->path);
        feed_picture_unref(self->art);
        self->path = g_strdup(path);
        self->art = feed_picture_ref(art);
        self->chosen = self->wanted = TRUE;
        self->art_missing = FALSE;
    }
    if (self->art_missing && !self->loading && self->serial != model->news.pictures_serial)
        self->wanted = TRUE;
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(self));
    if (self->wanted && clock)
        gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
}

void outrider_backdrop_follow(OutriderBackdrop *self, OutriderController *controller)
{
    self->controller = controller;
    outrider_controller_watch(controller, self, G_CALLBACK(update));
}

gboolean outrider_backdrop_is_loaded(OutriderBackdrop *self)
{
    return self->source != NULL;
}

static void outrider_backdrop_finalize(GObject *object)
{
    OutriderBackdrop *self = OUTRIDER_BACKDROP(object);
    cancel_load(self);
    feed_picture_unref(self->art);
    g_clear_pointer(&self->source, cairo_surface_destroy);
    g_clear_pointer(&self->scaled, cairo_surface_destroy);
    g_free(self->path);
    G_OBJECT_CLASS(outrider_backdrop_parent_class)->finalize(object);
}

static void outrider_backdrop_class_init(OutriderBackdropClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = outrider_backdrop_finalize;
    GTK_WIDGET_CLASS(klass)->realize = outrider_backdrop_realize;
    GTK_WIDGET_CLASS(klass)->snapshot = outrider_backdrop_snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void outrider_backdrop_init(OutriderBackdrop *self)
{
}
