/* What the desktop shows of the model to a player who is not looking at the window. */
#pragma once

#include "engine/activity.h"
#include "gui/model/view_state.h"

typedef enum {
    ENDING_NONE,
    ENDING_READY,
    ENDING_FAILED,
} Ending;

/* Begins zeroed. */
typedef struct {
    ActivityState state;
    double fraction;
    gboolean awake;
    Ending ending; /* of a download, at this very step */

    gboolean downloading;
    gint64 connected_at; /* Unix time */
} OutOfSight;

/* One step: call it at each change of the model. `seen` says that the window is in front. */
void out_of_sight_follow(OutOfSight *sight, const Model *model, const ViewState *view_state,
                         gboolean seen);
