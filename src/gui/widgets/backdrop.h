/*
 * The art that fills the window, under gradients that keep text readable on any picture.
 *
 * The picture is decoded on a worker thread, which no frame waits for. It is kept scaled and shaded
 * at the window's size: the cairo renderer would otherwise convert and scale all of it for every
 * step of the progress bar.
 */
#pragma once

#include "gui/controller.h"

#include <gtk/gtk.h>

#define OUTRIDER_TYPE_BACKDROP (outrider_backdrop_get_type())
G_DECLARE_FINAL_TYPE(OutriderBackdrop, outrider_backdrop, OUTRIDER, BACKDROP, GtkWidget)

/* From now on it shows the season's art, or else the profile's, or else the built-in one. */
void outrider_backdrop_follow(OutriderBackdrop *self, OutriderController *controller);
gboolean outrider_backdrop_is_loaded(OutriderBackdrop *self);
