/* Applies one segment of a patch, in fixed memory. */
#pragma once

#include "delta/delta.h"

/* A worker's buffers, which are kept from one segment to the next. For one thread at a time. */
typedef struct DeltaApplier DeltaApplier;

DeltaApplier *delta_applier_new(void);
void delta_applier_free(DeltaApplier *applier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeltaApplier, delta_applier_free)

/*
 * Writes exactly job->size bytes in large runs, or fails: FAIL_DAMAGED for an unknown kind or a
 * malformed payload, else with the error of a callback. Any payload is safe to pass. Wrong old
 * bytes give wrong output and no error, so the caller checks the hash. To cancel, fail the write.
 *
 * Reads run ahead a little, so one may touch a file next to the bytes that are needed.
 */
MUST_CHECK gboolean delta_apply(DeltaApplier *applier, const DeltaJob *job, GError **error);

gboolean delta_kind_is_known(guint kind);
/* Such a segment reads only the output of segments that do not, so two passes apply a patch. */
gboolean delta_kind_reads_new(guint kind);
/* A new list for a patch's `uses`; NULL for none. */
GStrv delta_uses_names(DeltaUses uses);
/* And back; unknown names count for nothing. */
DeltaUses delta_uses_of_names(GStrv names);
/* Whether this launcher, with this system's libraries, can do what a name in `uses` asks. */
gboolean delta_transform_is_known(const char *name);
