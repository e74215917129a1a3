/* The testers' controls: who sees them, which channels they offer, and what choosing one does. */
#pragma once

#include "gui/model/model.h"

/* `setting` is the value of SETTING_TESTER. */
void model_set_tester(Model *model, const char *setting);
/* By the setting; while that is unset, whoever is on another channel or holds an access code. */
gboolean model_is_tester(const Model *model);

/* The public channels that are known to have the game, the joined ones, and the chosen one. */
GStrv model_channel_choices(const Model *model);
gboolean model_has_joined(const Model *model, const char *channel);
/* Opens the dialog, and asks the server which channels there are. */
void model_show_channels(Model *model);
void model_after_channel_list(Model *model, Job *job);

/* These two are the dialog's requests: it stays, to show a refusal. */
void model_choose_channel(Model *model, const char *name);
void model_join_channel(Model *model, const char *code);
/* Forgets a private channel's code. If that channel was chosen, the default takes its place. */
void model_leave_channel(Model *model, const char *name);
/* Goes back to the default channel from one that is gone, and forgets a code that opens nothing. */
void model_abandon_channel(Model *model);
