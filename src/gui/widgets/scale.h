/*
 * The desktop's scaling, where GTK does not follow it. GTK scales only by whole numbers, and tells
 * the rest, such as 125% or 150%, as the fonts' resolution. The window applies that rest to every
 * length, so text and lines are drawn at their real size, and stay sharp.
 *
 * Lengths are written for 100%. These are scaled with no more said:
 *   - each `px` of the style sheet;
 *   - the spacing of boxes and grids, and the content limits of scrolled windows.
 * Any other length in C goes through scale_px.
 */
#pragma once

#include <gtk/gtk.h>

/* Once GTK has started, and before any widget is made. Later calls do nothing. */
void scale_start(void);
int scale_px(int length);
char *scale_css(const char *css);
/* Scales the window's least and first sizes, and keeps the first within the screen. */
void scale_window(GtkWindow *window);
