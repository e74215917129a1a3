/* What the commands that change the root share. */
#pragma once

#include "publish/common.h"
#include "release/rekeying.h"

/* clang-format off */
/* A variable holds only a release key, so these need the folder. */
#define OPTIONS_OF_ROOT_WRITERS \
    {"keys", "KEYS", N_("The folder with the private keys"), OPTION_REQUIRED}, \
    OPTION_DRY_RUN, OPTION_WAIT
/* clang-format on */

/* Says whether the root has moved on from version `before`, and then finish_writing. */
gboolean finish_root(Call *call, const Repository *repository, guint before);
