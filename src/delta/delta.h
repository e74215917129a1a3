/*
 * Binary patches between two byte spaces, the old and the new. docs/patches.md has the algorithms
 * and the layouts.
 *
 * A patch is a list of segments, each of which makes one range of the new space. They can be
 * applied in any order and on any thread, except that those which read new output come after all
 * the others. Nothing here does I/O or keeps state between calls.
 */
#pragma once

#include "base/digest.h"
#include "base/progress.h"

/* No segment's payload is longer. Most are below 2 MiB. */
#define DELTA_MAX_PAYLOAD (8u << 20)

typedef struct {
    guint64 size;
    /* Gives exactly `size` bytes from inside the space. Called from several threads at once. */
    gboolean (*read)(gpointer user, guint64 offset, void *buffer, gsize size, GError **error);
    gpointer user;
    /* Where each file begins, ascending from 0. Only delta_make looks; none means one file. */
    const guint64 *starts;
    guint start_count;
    /* Ascending DeltaRanges of a new space, for which delta_make makes no segments; or NULL. */
    const GArray *skipped;
} DeltaInput;

/* The data must outlive the input. */
DeltaInput delta_input_over(const void *data, gsize size);

/* Takes output in order. `data` lasts until the function returns. */
typedef gboolean (*DeltaWrite)(gpointer user, const guint8 *data, gsize size, GError **error);

typedef struct {
    guint64 offset, size;
} DeltaRange;

/* The segments of either variant cover the new space exactly once. Most belong to both. */
typedef enum {
    DELTA_PLAIN = 1 << 0,    /* quick to apply */
    DELTA_SMALLEST = 1 << 1, /* spends the player's CPU time to save bytes */
    DELTA_BOTH = DELTA_PLAIN | DELTA_SMALLEST,
} DeltaVariant;

/* What a launcher must be able to do to apply a segment. A patch's `uses` names these. */
typedef enum {
    USES_X86_64 = 1 << 0,
    USES_UNITYFS = 1 << 1,
    USES_MIXING = 1 << 2,
    USES_X86_FILTER = 1 << 3,
    USES_CONTAINER = 1 << 4,
    USES_DEFLATE = 1 << 5,
} DeltaUses;

typedef struct {
    guint kind;
    DeltaUses uses;
    guint64 offset, size; /* of its output in the new space */
    Digest hash;          /* of its output */
    /* A few ascending ranges that include every byte that it reads from the old space. */
    const DeltaRange *sources;
    guint source_count;
    GBytes *payload;       /* never NULL, and never empty */
    guint64 work;          /* estimated CPU time to apply it, in microseconds */
    DeltaVariant variants; /* if every segment is DELTA_BOTH, there is only one patch */
} DeltaSegment;

/* Called on any thread, one call at a time. The segment lasts until the function returns. */
typedef gboolean (*DeltaEmit)(gpointer user, const DeltaSegment *segment, GError **error);

/*
 * What making a patch has proved about slow steps of applying it, which its test then need not
 * repeat. They refer to the new space, whose input must last as long as they are used.
 */
typedef struct DeltaProofs DeltaProofs;

/* One segment to apply. */
typedef struct {
    guint kind;
    guint64 size; /* of the output */
    const guint8 *payload;
    gsize payload_size;
    const DeltaInput *old;
    /* The new space, as the first pass left it. May be NULL unless the kind reads new output. */
    const DeltaInput *new;
    DeltaWrite write;
    gpointer user;
    DeltaProofs *proofs; /* or NULL */
} DeltaJob;
