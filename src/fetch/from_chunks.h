/* Fills an assembly from chunks: the route that always works. */
#pragma once

#include "fetch/assembly.h"

/*
 * Makes all that is pending from chunks. Those that the `seeds` (paths of any local files; may be
 * NULL) hold are copied, and the others fetched. FAIL_DAMAGED when a content still comes out wrong.
 */
MUST_CHECK gboolean assembly_fill_from_chunks(Assembly *assembly, const Record *record,
                                              const GPtrArray *seeds, Progress *progress,
                                              GError **error);
/* Fetches only about `bytes` of the first pending chunks, so that the link can be timed. */
MUST_CHECK gboolean assembly_sample_chunks(Assembly *assembly, const Record *record, guint64 bytes,
                                           Progress *progress, GError **error);
