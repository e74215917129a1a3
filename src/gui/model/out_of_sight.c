#include "gui/model/out_of_sight.h"

/* A laptop that has lost its network for good must not stay awake for it. */
#define OFFLINE_AWAKE_SECONDS 600

static Ending ending_in(State state)
{
    if (state == STATE_FAILED)
        return ENDING_FAILED;
    return state == STATE_READY || state == STATE_MAINTENANCE ? ENDING_READY : ENDING_NONE;
}

void out_of_sight_follow(OutOfSight *sight, const Model *model, const ViewState *view_state,
                         gboolean seen)
{
    State state = view_state->state;
    if (model->stopping) {
        *sight = (OutOfSight){0};
        return;
    }
    sight->ending = sight->downloading && !seen ? ending_in(state) : ENDING_NONE;
    sight->downloading = state == STATE_WORKING || state == STATE_RECONNECTING;
    if (state != STATE_RECONNECTING)
        sight->connected_at = model->now;

    gboolean has_bar = view_state->bar >= 0;
    gboolean failure_unseen = sight->ending == ENDING_FAILED || sight->state == ACTIVITY_FAILED;
    if (state == STATE_FAILED && failure_unseen && !seen)
        sight->state = ACTIVITY_FAILED;
    else if (state == STATE_PAUSED || state == STATE_RECONNECTING)
        sight->state = has_bar ? ACTIVITY_PAUSED : ACTIVITY_IDLE;
    else
        sight->state = has_bar ? ACTIVITY_RUNNING : ACTIVITY_IDLE;
    /* An empty bar would show no colour. */
    sight->fraction = sight->state == ACTIVITY_FAILED ? 1 : view_state->bar;

    gboolean ahead = model->work && model->work->kind == JOB_PREDOWNLOAD;
    sight->awake = state == STATE_RECONNECTING
                       ? model->now - sight->connected_at < OFFLINE_AWAKE_SECONDS
                       : sight->state == ACTIVITY_RUNNING || ahead;
}
