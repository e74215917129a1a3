/* Narrows a target to the components that the install is to have. */
#pragma once

#include "engine/update/target.h"

/*
 * Makes its manifest the selection without `omitted`, and its record's sizes and costs those of
 * this player. Call it once, before the survey.
 */
void target_select(Target *target, const Install *install, ComponentSet omitted);
