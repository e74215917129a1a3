/*
 * A fuzz target is one file, fuzz_NAME.c, with these two functions and a line in meson.build.
 *
 * tests/fuzz/run links it with libFuzzer. The ordinary build links it with mutate.c, which makes
 * it a quick seeded test for any compiler.
 */
#pragma once

#include <glib.h>

/* Adds valid inputs, as GBytes, for mutation to start from. */
void fuzz_seed(GPtrArray *seeds);
/* Must survive any input, and asserts whatever must hold of one that is accepted. */
void fuzz_one(GBytes *input);
