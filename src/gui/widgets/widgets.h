/* Small things that the window's widgets share. */
#pragma once

#include <gtk/gtk.h>

#define RESOURCE(path) "/outrider/" path

/* Sets plain text, and hides the label for NULL. */
void widget_show_text(GtkLabel *label, const char *text);
/* The same for a label that may be cut short, and keeps at most one line break: its tooltip has the
 * whole text. */
void widget_show_long_text(GtkLabel *label, const char *text);
/* Hides the bar for a negative fraction. */
void widget_show_progress(GtkProgressBar *bar, double fraction);
void widget_set_class(gpointer widget, const char *css_class, gboolean set);
void widget_set_accessible_name(gpointer widget, const char *name);
void widget_empty_box(GtkBox *box);
/* Makes a label's links open in the browser, by a click or by Space. */
void widget_open_links(GtkLabel *label);
/* The first button on show in `tree` that does what `button` does, or NULL. */
GtkWidget *widget_find_alike(GtkWidget *tree, GtkWidget *button);
/* A left-aligned label of plain text that gives way, with an ellipsis, to its container. */
GtkWidget *widget_new_line(const char *text, const char *css_class);
/* As tall as `child`, and scrolls it beyond `max_height`. */
GtkWidget *widget_new_scroller(GtkWidget *child, int max_height);
/* A PNG or JPEG; the resource where `path` is NULL or cannot be shown. Safe on any thread. */
GdkTexture *widget_load_picture(const char *path, const char *resource);
/* Stretches an image surface over that size. Cairo would convert a texture for every frame. */
void widget_draw_surface(GtkSnapshot *snapshot, cairo_surface_t *surface, int width, int height);
/* The box's children each fill it, and `measure` gives its width, and its height for a width. */
void widget_measure_with(GtkWidget *box, GtkCustomMeasureFunc measure);
/*
 * For a box's child that holds text that wraps: its width no longer depends on its height. GTK
 * would search for the least width at which the text fits each height, and lay it out dozens of
 * times.
 */
void widget_wrap_by_width(gpointer child);
