/*
 * Finds the deflated entry behind a zip's local header. The central directory is not read, so it
 * does not matter what surrounds the zip, or whether it is a zip64.
 */
#pragma once

#include "delta/transform/container/packing.h"

#define ZIP_SIGNATURE "PK\3\4"

/* A ContainerRead. */
MUST_CHECK gboolean zip_read_entry(const DeltaInput *input, guint64 *offset, GArray *blocks,
                                   GError **error);
