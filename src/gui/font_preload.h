/*
 * Reads the font configuration and the typeface's tables on another thread, while GTK starts and
 * the widgets are made. The first frame would otherwise wait for them. A font map is for one thread
 * at a time, so the worker has its own, which then becomes the main thread's.
 */
#pragma once

#include <glib.h>

/* Once the environment is settled. NULL where fonts do not come from fontconfig. */
GThread *font_preload_start(void);
/* Before any text is measured. Takes the thread, which may be NULL. */
void font_preload_finish(GThread *thread);
