/* Finds containers by their signatures, whether they are files or lie inside other files. */
#pragma once

#include "delta/transform/container/packing.h"

/*
 * Adds the Blocks of what may be a container at *offset, and moves that forwards to where to look
 * on from. A malformed or unfamiliar container has none.
 */
typedef gboolean (*ContainerRead)(const DeltaInput *input, guint64 *offset, GArray *blocks,
                                  GError **error);

/* A new ascending list of the Blocks in a space. */
GArray *container_find_blocks(const DeltaInput *input, Progress *progress, GError **error);
