/* Bare web addresses in plain text, found by one rule for notices, news and notes. */
#pragma once

#include <glib.h>

/* The first one that starts at `*start` or later, as offsets into valid UTF-8. */
gboolean web_address_find(const char *text, int *start, int *end);
/* Markup for a label. Its only tags are links, each to the http(s) address that it shows. */
char *web_address_markup(const char *text);
