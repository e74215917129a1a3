/* Text on its way to a terminal. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Valid UTF-8 that can neither steer a terminal nor reorder a line. Keeps newlines and tabs. */
char *text_harmless(const char *text);
/* A JSON string, whatever bytes the text holds; JSON null for NULL. */
json_t *text_to_json(const char *text);

/* In terminal columns. */
guint text_width(const char *text);
/* Appends the text and then spaces, up to `width` columns. */
void text_pad(GString *out, const char *text, guint width);
/* Cuts the text down to `width` columns. */
void text_clip(GString *text, guint width);
/* Appends words to a line that has reached `indent`, indents the next lines so, and ends the last.
 */
void text_wrap(GString *out, const char *text, guint indent, guint width);

/* The name that `typed` most likely misspells, or NULL. */
const char *text_nearest(const char *typed, const GPtrArray *names);
