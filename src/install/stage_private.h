/* What staging hands to the commit. Private. */
#pragma once

#include "install/stage.h"
#include "install/survey_private.h"

struct Stage {
    Survey *survey;
    const char *dir;
    const Manifest *target;
    Stamp *slots; /* for each incoming file; NULL until sealed */
};
