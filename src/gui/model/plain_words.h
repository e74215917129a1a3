/* The engine's messages as the window shows them. The log and Copy details keep them whole. */
#pragma once

#include <glib.h>

/*
 * Leaves out the addresses of servers and proxies, which tell a player nothing. For that, each
 * message and translation puts an address straight after the noun, and reads well without it.
 * NULL gives NULL.
 */
char *plain_words(const char *message);
