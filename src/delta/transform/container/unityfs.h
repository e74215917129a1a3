/* Finds the LZ4 blocks of a UnityFS bundle. */
#pragma once

#include "delta/transform/container/packing.h"

#define UNITYFS_SIGNATURE "UnityFS\0"

/* A ContainerRead. */
MUST_CHECK gboolean unityfs_read(const DeltaInput *input, guint64 *offset, GArray *blocks,
                                 GError **error);
