/* The exit codes, which scripts depend on. */
#pragma once

#include "base/fail.h"

#define EXIT_UPDATE_AVAILABLE 10

int exit_code_for(const GError *error);
/* The untranslated word for it in --json, such as "network". */
const char *exit_word_for(const GError *error);
