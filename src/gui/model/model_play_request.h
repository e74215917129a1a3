/* `outrider --play`: the presses that a player would make to update and start the game. */
#pragma once

#include "gui/model/model.h"

/*
 * Installs, resumes or updates as needed, and starts the game. While the game runs, the request
 * lasts a short time, so that a game can ask for its own restart and then quit.
 */
void model_request_play(Model *model);
/*
 * A job that looked just before the game quit for a restart reports it as running. This makes the
 * start that was to follow the job a request again. Call it before the job's result is acted on.
 */
void model_keep_restart(Model *model, const Job *job);
/* Acts on a request that was waiting for a job or for the game to end. */
void model_follow_play_request(Model *model);
