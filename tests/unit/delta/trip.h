/* Makes a patch, holds it to everything that delta.h promises, and applies it. */
#pragma once

#include "delta/delta.h"

typedef struct {
    GArray *segments; /* of DeltaSegment, with their payloads and sources */
    gsize plain_size, smallest_size;
    DeltaUses plain_uses, smallest_uses;
} Trip;

/* Asserts that both variants rebuild `new`. */
Trip *trip_over(const DeltaInput *old, const DeltaInput *new);
Trip *trip_new(const GByteArray *old, const GByteArray *new);
void trip_free(Trip *trip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trip, trip_free)

guint trip_count_kind(const Trip *trip, guint kind);

/* A DeltaWrite whose user is a GByteArray. */
gboolean append_output(gpointer user, const guint8 *data, gsize size, GError **error);
