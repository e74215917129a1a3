/* A segment on its way from the matcher to delta_make's caller. */
#pragma once

#include "delta/encode/edits_encoder.h"
#include "delta/kinds.h"
#include "delta/match/scanner.h"

typedef struct Segment {
    /* Known once the window is cut. */
    guint64 offset;
    guint32 size;
    const guint8 *data;
    GArray *matches;

    /* Filled in by whoever encodes it. `info` lacks its payload and sources until the end. */
    DeltaSegment info;
    GByteArray *payload;
    GArray *sources;
    struct Segment *twin; /* takes its place in the smallest variant; or NULL */
} Segment;

/* A KIND_EDITS segment of a range of the window, in both variants. */
Segment *segment_new(const Window *window, guint32 start, guint32 end);
void segment_free(Segment *segment);

/*
 * Ends the payload with the edits, by the coders that are `allowed` (see edits_put), and settles
 * the kind, work and uses.
 */
void segment_put_edits(Segment *segment, Edits *edits, DeltaUses allowed);
/*
 * The same with `plain` allowed. If the segment is in both variants and `smallest` makes it
 * smaller, it gets a twin.
 */
void segment_put_variants(Segment *segment, Edits *edits, DeltaUses plain, DeltaUses smallest);
/* Records that the segment reads what its matches point to. */
void segment_note_sources(Segment *segment);
/* And then its twin. */
MUST_CHECK gboolean segment_emit(Segment *segment, DeltaEmit emit, gpointer user, GError **error);
