/*
 * Rewrites what GitHub reads in one way and md4c 0.4 in another:
 *   - a table whose rule has fewer than three hyphens a column, or that follows text directly;
 *   - a tilde that means "about", which md4c pairs with the next to strike out all between.
 */
#pragma once

#include <glib.h>

/* Stands for a tilde that is plain text. The parser's caller turns it back. */
#define MARKDOWN_PLAIN_TILDE "\xef\xb7\x90" /* U+FDD0, which Unicode keeps for such use */

/* Valid UTF-8, from the first `size` bytes of any text. */
char *markdown_dialect_adapt(const char *source, gsize size);
