/* Base64 that is checked: GLib's decoder skips whatever it does not know. */
#pragma once

#include <glib.h>

/* Takes the standard and the URL-safe alphabet, padded or not. NULL for anything else, or NULL. */
GBytes *base64_parse(const char *text);
char *base64_write(GBytes *bytes);
