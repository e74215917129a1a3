/*
 * Which components of a release an install gets.
 *
 * One that the player has added or removed is as they said. Any other is installed if it is a
 * default, if its language is the player's, or if the folder has it already.
 */
#pragma once

#include "engine/channel_selection.h"
#include "engine/component_state.h"
#include "format/lock_table.h"
#include "format/record.h"

/* Those of the manifest that the next update leaves out. */
ComponentSet component_choice_omitted(Launcher *launcher, const Install *install,
                                      const ChannelSelection *selection, const Manifest *manifest);
/* A new reference to the selection without them. */
Manifest *component_choice_select(Launcher *launcher, const Install *install,
                                  const ChannelSelection *selection, const Manifest *manifest);

/* Takes those groups of a locked release that this install will want into the table's preloads. */
void component_choice_take_groups(Launcher *launcher, const Install *install, LockTable *table);

/* A ComponentState for each component of the release, of which `omitted` are not chosen. */
GPtrArray *component_choice_describe(const Install *install, const Record *record,
                                     const Manifest *manifest, ComponentSet omitted);
