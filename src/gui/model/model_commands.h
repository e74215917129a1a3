/* What the player can ask of the model. */
#pragma once

#include "gui/model/model.h"

/* The main button. */
void model_press(Model *model);
/*
 * Asks the engine to check and start the game. From STATE_READY an update or maintenance holds it
 * back; from any other state only a ban does. With a token, it may first ask to sign in.
 */
void model_play(Model *model, gboolean with_token);
void model_set_play_when_ready(Model *model, gboolean play);
/* Installs and pins a version; NULL drops the pin and takes the latest. */
void model_choose_version(Model *model, const char *version);
/* Asks first if files are known to differ, as a repair takes them out of the game. */
void model_repair(Model *model);
/* Where a first install goes. One that was begun takes its download along. */
void model_choose_folder(Model *model, const char *dir);
/* Fetches again whatever was worded in the old language. */
void model_language_changed(Model *model);
/* Starts a download again, so that it leaves the old route at once. */
void model_proxy_changed(Model *model);
/* Starts the game, or asks to sign in instead. */
void model_launch(Model *model, PlayMode mode, gboolean with_token);
