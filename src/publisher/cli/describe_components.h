/* What each component costs the players who have it, for people and for scripts. */
#pragma once

#include "publisher/make/patch_sources.h"
#include "term/call.h"

/*
 * Splits a download of `bytes` into the base game and the release's components, whose `parts` these
 * are; NULL means those of a first install. Appends rows, and sets the object's "components".
 */
void describe_component_costs(const Downloads *downloads, guint64 bytes, const guint64 *parts,
                              GPtrArray *rows, json_t *object);

/* Sets the object's "components" for a comparison. With `call`, says them too. */
void describe_compared_components(Call *call, const Comparison *comparison, json_t *object);
