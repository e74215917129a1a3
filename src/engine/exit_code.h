/* A game's exit code, as process_wait gives it, for people. */
#pragma once

#include <glib.h>

typedef struct {
    char text[sizeof "0xC0000005"];
} ExitCodeText;

/* Windows' status codes are in hexadecimal, which is how they are looked up. */
ExitCodeText exit_code_text(int code);
/* The likely cause and what to try, translated; NULL for a code that is the game's own. */
const char *exit_code_explain(int code);
