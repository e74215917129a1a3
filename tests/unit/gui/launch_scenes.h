/* States with launch options and prerequisites, for the gallery and the model's tests. */
#pragma once

#include "gui/model/model.h"

/* Installed and checked, with three options, and the prerequisites "runtime" and "codecs" due. */
void scene_with_options(Model *model);
void scene_running_with_options(Model *model);
void scene_maintenance_with_options(Model *model);
void scene_crashed_with_options(Model *model);

void scene_prerequisites(Model *model);
void scene_many_prerequisites(Model *model);
void scene_prerequisite_running(Model *model);
void scene_prerequisite_failed(Model *model);
void scene_prerequisite_restart(Model *model);
