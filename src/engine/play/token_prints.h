/*
 * Fingerprints of tokens, by which a later process finds them in a log without having them. Each
 * is of one short piece, so a token is found even where the log cuts it short or breaks its line.
 */
#pragma once

#include <glib.h>

/* Adds the token's fingerprints, as it is and as a URL would carry it, as lines of text. */
void token_prints_add(GString *prints, const char *token);
/* The text with "[hidden]" in place of each word that holds a piece of one of the tokens. */
char *token_prints_hide(const char *prints, const char *text);
