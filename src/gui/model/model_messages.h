/* What the launcher itself has to tell the player, in the toast. */
#pragma once

#include "gui/model/model.h"

void model_tell(Model *model, gboolean warning, const char *format, ...) G_GNUC_PRINTF(3, 4);
void model_dismiss_message(Model *model);
/* The same by the player's own hand. Until then, each start tells again of what was set aside. */
void model_close_message(Model *model);
/* Whether a message with a link to that dialog has not been dismissed yet. */
gboolean model_has_message(const Model *model, Dialog leads_to);
void model_drop_messages(Model *model, Dialog leads_to);
/* How long it stays in sight before it goes by itself. */
guint message_seconds(const Message *message);
/* Turns the notices of a job into messages. */
void model_hear_notices(Model *model, Job *job);
