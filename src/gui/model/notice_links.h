/* The studio's notice is plain text, in which web addresses become links. */
#pragma once

#include <glib.h>

/* Markup for a label. Its only tags are links, each to the http(s) address that it shows. */
char *notice_links_markup(const char *text);
