/*
 * The download of a whole game. A patch from nothing is smaller than the chunks but slower to
 * unpack, so the link is measured all along, and the way changes when another would finish sooner.
 * Each way keeps the right bytes that the one before has left.
 */
#pragma once

#include "engine/update/chain.h"

typedef struct {
    Download *download;
    const Record *record;
    const Manifest *manifest;
    gboolean smallest;
    const ChainPlace *place;
    Route route; /* set to the one that it ends on */
} FirstInstall;

/* What a patch cannot make stays pending. */
MUST_CHECK gboolean first_install_fill(FirstInstall *install, Assembly *assembly,
                                       Progress *progress, GError **error);
