/*
 * The language of _() and P_(): "en" or "ru". No Russian locale needs to be installed.
 *
 * The catalogue is looked for relative to the executable: locale/ beside it, the install prefix's,
 * then the build tree's po/. The window must call gtk_disable_setlocale before GTK starts.
 */
#pragma once

#include <glib.h>

/*
 * Once, before any thread starts. Chooses language_of_system, and makes the C library's character
 * set UTF-8. Numbers keep the C locale's form.
 */
void language_start(void);

/* What LANGUAGE, LC_ALL, LC_MESSAGES or LANG asks for; without them, Windows' display language. */
const char *language_of_system(void);
/* Static strings, both. */
const char *language_current(void);

/* Safe while other threads translate. NULL is the system's. FALSE for a language we lack. */
gboolean language_choose(const char *code);
