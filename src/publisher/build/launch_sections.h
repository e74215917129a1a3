/* What a recipe's [launch] and [prerequisite] sections come to for one build. */
#pragma once

#include "format/manifest.h"
#include "format/recipe.h"
#include "publisher/build/build.h"

/* `entries` are the build's ManifestEntry, in any order. FAIL_USAGE, naming the section. */
LaunchTable *launch_sections_resolve(const Build *build, const Recipe *recipe,
                                     const GArray *entries, GError **error);
