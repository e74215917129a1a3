/*
 * A selection: a manifest without the entries of some components.
 *
 * It is the same build, with the same `id` and `plain`, and keeps every rule of manifest.h. So
 * surveys and commits take it as they take any manifest, while content spaces are of its `whole`.
 */
#pragma once

#include "format/manifest.h"

/* A new reference. `manifest` may be a selection itself, which then counts as its whole. */
Manifest *manifest_select(const Manifest *manifest, ComponentSet omitted);

/* The index of the component with this name, or -1. */
int manifest_find_component(const Manifest *manifest, const char *name);
/* The components of `to` that have the names of `set` in `from`. */
ComponentSet manifest_map_components(const Manifest *from, ComponentSet set, const Manifest *to);
/* The names of the components that are not left out. */
GStrv manifest_component_names(const Manifest *manifest);
