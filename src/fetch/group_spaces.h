/*
 * The spaces that the payloads of one group of a patch address: as old, the base game and the
 * component that the group reads, end to end; as new, the group alone. So no payload can depend on
 * a component that its player lacks. A patch with no components is one group over both spaces.
 */
#pragma once

#include "fetch/layout.h"

/* Some ranges of a space, end to end. */
typedef struct {
    DeltaInput input;
    const DeltaInput *space; /* private, from here on */
    GArray *ranges;
    GArray *starts;
} SpaceWindow;

typedef struct {
    const LayoutGroup *group; /* of the new layout */
    SpaceWindow old, new;
} GroupSpaces;

/* A GroupSpaces for each group of `new`. The layouts and their inputs must outlive the list. */
GPtrArray *group_spaces_list(const Layout *old, const DeltaInput *old_input, const Layout *new,
                             const DeltaInput *new_input);
/* The one that holds this byte of the new layout. */
const GroupSpaces *group_spaces_at(const GPtrArray *list, guint64 offset);

/* Appends to `ranges` (DeltaRange) where a range of the window lies in its space. */
void space_window_map(const SpaceWindow *window, DeltaRange range, GArray *ranges);
