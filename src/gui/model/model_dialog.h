/* Which dialog is in front, and what its form says. */
#pragma once

#include "gui/model/model.h"

/* model_run for the dialog in front, whose form shows the answer. Ignored while one waits. */
void model_submit(Model *model, Job *job);
void model_show_dialog(Model *model, Dialog dialog);
/* Closes the dialog, or goes back to the one that it was opened from. */
void model_leave_dialog(Model *model);
void model_show_article(Model *model, guint index);
/* Empties the form, and gives up its request unless that holds the folder. */
void model_reset_form(Model *model);
/* Replaces what the form says; either may be NULL. */
void model_set_form_texts(Model *model, const char *error, const char *note);
/* Lists the files that were set aside, if the settings are open. */
void model_list_set_aside(Model *model);
