#include "gui/widgets/qr_code.h"

#include "gui/widgets/scale.h"

#include <qrencode.h>

#define QUIET_MODULES 4 /* the white border that readers need */
#define LEAST_MODULE_PIXELS 2
#define WANTED_PIXELS 190

/* Whole pixels a module keep the edges sharp. */
static int module_pixels(const QRcode *code)
{
    return MAX(LEAST_MODULE_PIXELS, scale_px(WANTED_PIXELS) / (code->width + 2 * QUIET_MODULES));
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer data)
{
    const QRcode *code = data;
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_scale(cairo, module_pixels(code), module_pixels(code));
    for (int y = 0; y < code->width; y++)
        for (int x = 0; x < code->width; x++)
            if (code->data[y * code->width + x] & 1)
                cairo_rectangle(cairo, x + QUIET_MODULES, y + QUIET_MODULES, 1, 1);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    cairo_fill(cairo);
}

void qr_code_show(GtkDrawingArea *area, const char *text)
{
    QRcode *code = text ? QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) : NULL;
    gtk_widget_set_visible(GTK_WIDGET(area), code != NULL);
    if (!code)
        return;
    int size = (code->width + 2 * QUIET_MODULES) * module_pixels(code);
    gtk_drawing_area_set_content_width(area, size);
    gtk_drawing_area_set_content_height(area, size);
    gtk_drawing_area_set_draw_func(area, draw, code, (GDestroyNotify)QRcode_free);
}
