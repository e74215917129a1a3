/*
 * Rewrites what GitHub reads in one way and md4c 0.4 in another:
 *   - a table whose rule has fewer than three hyphens a column, or that touches another block;
 *   - a cell written as ||, which md4c drops, and \| in a cell's code;
 *   - a tilde that means "about", which md4c pairs with the next to strike out all between;
 *   - the characters of emphasis inside a bare web address.
 */
#pragma once

#include <glib.h>

/* Valid UTF-8, from the first `size` bytes of any text. It has stand-ins for what md4c misreads. */
char *markdown_dialect_adapt(const char *source, gsize size);
/* Valid UTF-8, from a piece of adapted text, with the stand-ins turned back. */
char *markdown_dialect_restore(const char *text, gsize size);
