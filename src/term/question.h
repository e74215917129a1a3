/* Questions of yes or no on a terminal. */
#pragma once

#include "term/call.h"

/* Whether a person would see a question and could answer it. Never with --json. */
gboolean call_can_ask(const Call *call);
/*
 * Asks until the answer is yes or no, in English or Russian; Enter alone gives `usual`.
 * FAIL_CANCELLED for Ctrl-C and for the end of the input.
 */
MUST_CHECK gboolean call_ask(Call *call, const char *question, gboolean usual, gboolean *answer,
                             GError **error);
