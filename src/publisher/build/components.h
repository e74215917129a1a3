/* Which component each entry of a build belongs to, by the globs of its recipe. */
#pragma once

#include "base/progress.h"
#include "format/manifest.h"
#include "format/recipe.h"

/* What every player needs to start the game, and so stays in the base game. */
typedef struct {
    const char *executable;
    const LaunchTable *launch;
} BuildPrograms;

/*
 * Sets `component` in the entries, among which a folder comes before what it holds, and gives the
 * builder the components that have any. Of two that match a file, the later one gets it. `before`
 * is as for build_scan.
 */
MUST_CHECK gboolean build_assign_components(GArray *entries, const Recipe *recipe,
                                            const Recipe *before, const BuildPrograms *programs,
                                            ManifestBuilder *builder, Progress *progress,
                                            GError **error);

/* Reads a value of --component, NAME=GLOB, into the recipe. */
MUST_CHECK gboolean recipe_add_component(Recipe *recipe, const char *value, GError **error);
/*
 * Lets the components of `given`, if it has any, replace those of `recipe`: the others go, and
 * these lose their globs, but keep their titles and who gets them. recipe_overlay then adds theirs.
 */
void recipe_replace_components(Recipe *recipe, const Recipe *given);
