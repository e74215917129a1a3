/* Reads a raw deflate stream that lies in a space, from its start onwards. */
#pragma once

#include "delta/delta.h"

typedef struct Inflater Inflater;

/* The stream begins at the start of `stored` and may end before its end. `input` must outlive it.
 */
Inflater *inflater_new(const DeltaInput *input, DeltaRange stored);
/* One that reads on from the same place. About 40 KiB. */
Inflater *inflater_copy(Inflater *inflater);
void inflater_free(Inflater *inflater);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inflater, inflater_free)

/* Gives less than `room` only where the stream ends or is malformed. Fails only if the input does.
 */
MUST_CHECK gboolean inflater_read(Inflater *inflater, guint8 *plain, gsize room, gsize *size,
                                  GError **error);
/* How many stored bytes it has used. */
guint64 inflater_used(const Inflater *inflater);
gboolean inflater_has_ended(const Inflater *inflater);
