#include "gui/font_preload.h"

#include "base/fail.h"

#include <pango/pangocairo.h>

/* As in style.css. */
#define FAMILIES "Inter,Segoe UI,Noto Sans,DejaVu Sans,sans-serif"

/* Each weight is a file of its own, and each script has its own plan for shaping. */
static gpointer preload(gpointer sample)
{
    static const PangoWeight weights[] = {PANGO_WEIGHT_NORMAL, PANGO_WEIGHT_SEMIBOLD,
                                          PANGO_WEIGHT_BOLD, PANGO_WEIGHT_ULTRABOLD};
    PangoFontMap *map = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(map);
    g_autoptr(PangoLayout) layout = pango_layout_new(context);
    g_object_unref(context);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(FAMILIES " 14px");
    pango_layout_set_text(layout, sample, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(weights); i++) {
        pango_font_description_set_weight(font, weights[i]);
        pango_layout_set_font_description(layout, font);
        pango_layout_get_size(layout, NULL, NULL);
    }
    return map;
}

GThread *font_preload_start(void)
{
    PangoCairoFontMap *usual = PANGO_CAIRO_FONT_MAP(pango_cairo_font_map_get_default());
    if (pango_cairo_font_map_get_font_type(usual) != CAIRO_FONT_TYPE_FT)
        return NULL;
    return g_thread_new("fonts", preload, _("Settings"));
}

void font_preload_finish(GThread *thread)
{
    g_autoptr(PangoFontMap) map = thread ? g_thread_join(thread) : NULL;
    if (map)
        pango_cairo_font_map_set_default(PANGO_CAIRO_FONT_MAP(map));
}
