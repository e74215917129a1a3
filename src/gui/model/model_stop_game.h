/* Stop, for a game that hangs. */
#pragma once

#include "gui/model/model.h"

/* Whether a game runs, whoever started it, and is not being stopped already. */
gboolean model_can_stop_game(const Model *model);
gboolean model_is_stopping_game(const Model *model);
void model_stop_game(Model *model);
void model_after_stop_game(Model *model, Job *job);
