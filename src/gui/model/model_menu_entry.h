/* The Linux bundle's menu entry: the one offer of it, and its switch in the settings. */
#pragma once

#include "gui/model/model.h"

/* Finds out whether there is an entry, and refreshes the schedule of background updates. */
void model_look_at_desktop(Model *model, GBytes *icon);
void model_set_menu_entry(Model *model, gboolean wanted, GBytes *icon);
/* For the end of either job. */
void model_after_menu_entry(Model *model, Job *job);
