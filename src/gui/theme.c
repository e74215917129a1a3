#include "gui/theme.h"

#include "engine/desktop.h"
#include "gui/font_preload.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#include <math.h>

#define DEFAULT_ACCENT "#1f7aff"
#define FONTS_KEY "outrider-fonts"
#define PRIORITY_OWN (GTK_STYLE_PROVIDER_PRIORITY_USER + 2)

gboolean theme_start_gtk(void)
{
    /* GTK's GPU renderers give black windows on some drivers, and take longer to start. */
    if (!g_getenv("GSK_RENDERER")) {
        gboolean renamed = gtk_check_version(4, 16, 0) == NULL;
        desktop_prefer(renamed ? "GDK_DISABLE" : "GDK_DEBUG", renamed ? "gl" : "gl-disable");
        desktop_prefer("GSK_RENDERER", "cairo");
    }
    desktop_prefer("GTK_THEME", "Empty");
    gtk_disable_setlocale();
    GThread *fonts = font_preload_start();
    if (!gtk_init_check()) {
        font_preload_finish(fonts);
        return FALSE;
    }
    g_object_set_data_full(G_OBJECT(gdk_display_get_default()), FONTS_KEY, fonts,
                           (GDestroyNotify)font_preload_finish);
    return TRUE;
}

void theme_await_fonts(void)
{
    g_object_set_data(G_OBJECT(gdk_display_get_default()), FONTS_KEY, NULL);
}

static double linear(double channel)
{
    return channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
}

static const char *text_colour_on(const char *accent)
{
    GdkRGBA colour = {0};
    gdk_rgba_parse(&colour, accent);
    double luminance =
        0.2126 * linear(colour.red) + 0.7152 * linear(colour.green) + 0.0722 * linear(colour.blue);
    return luminance > 0.3 ? "#0b0e1a" : "#ffffff";
}

static void add_provider(GtkCssProvider *provider, guint priority)
{
    gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                               GTK_STYLE_PROVIDER(provider), priority);
}

static void remove_provider(gpointer provider)
{
    gtk_style_context_remove_provider_for_display(gdk_display_get_default(), provider);
    g_object_unref(provider);
}

/* Keeps another theme's rules out of the window. It slows styling, so it is not always there. */
static GtkCssProvider *add_shield(void)
{
    GtkCssProvider *shield = gtk_css_provider_new();
    gtk_css_provider_load_from_data(shield, ".outrider, .outrider * { all: unset; }", -1);
    add_provider(shield, PRIORITY_OWN - 1);
    return shield;
}

void theme_apply(const char *accent)
{
    if (g_strcmp0(g_getenv("GTK_THEME"), "Empty") != 0)
        g_object_unref(add_shield());

    accent = accent ? accent : DEFAULT_ACCENT;
    g_autoptr(GBytes) dialog = g_resources_lookup_data(RESOURCE("ui/style.css"), 0, NULL);
    g_autofree char *css =
        g_strdup_printf("@define-color accent %s; @define-color on_accent %s; %s", accent,
                        text_colour_on(accent), (const char *)g_bytes_get_data(dialog, NULL));
    g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
    scale_start();
    g_autofree char *scaled = scale_css(css);
    gtk_css_provider_load_from_data(provider, scaled, -1);
    add_provider(provider, PRIORITY_OWN);
    /* Cairo puts each letter on a whole pixel, which spaces them evenly only with this. */
    g_object_set(gtk_settings_get_default(), "gtk-hint-font-metrics", TRUE, NULL);
    /* A scroll bar that hides would leave no sign that there is more to read. */
    g_object_set(gtk_settings_get_default(), "gtk-overlay-scrolling", FALSE, NULL);
}

GObject *theme_borrow_stock(void)
{
    GObject *loan = g_object_new(G_TYPE_OBJECT, NULL);
    GtkCssProvider *stock = gtk_css_provider_new();
    gtk_css_provider_load_named(stock, "Default", "dark");
    add_provider(stock, GTK_STYLE_PROVIDER_PRIORITY_THEME);
    g_object_set_data_full(loan, "theme", stock, remove_provider);
    g_object_set_data_full(loan, "shield", add_shield(), remove_provider);
    return loan;
}
