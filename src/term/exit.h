/* The exit codes, which scripts depend on. */
#pragma once

#include "base/fail.h"

#define EXIT_UPDATE_AVAILABLE 10

typedef struct {
    int code;
    const char *meaning; /* to be translated */
} ExitMeaning;

/* For the manual. Ends with a zeroed entry. */
extern const ExitMeaning exit_meanings[];

int exit_code_for(const GError *error);
/* The untranslated word for it in --json, such as "network". */
const char *exit_word_for(const GError *error);
