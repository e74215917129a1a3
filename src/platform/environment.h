/*
 * Variables that Outrider sets for itself (GTK's, the loader's, LANGUAGE), kept from its children.
 *
 * Whoever changes NAME first notes the user's value in OUTRIDER_SAVED_NAME: "=" and the value, or
 * "-" when it was unset. environment_override does so, and a wrapper script or stub can too.
 */
#pragma once

#include <glib.h>

/* A NULL value unsets. Call it before any thread starts. */
void environment_override(const char *name, const char *value);
/* What the user had, or NULL. */
const char *environment_original(const char *name);
/* The environment with every override undone and no note left, for the game. */
GStrv environment_of_user(void);
