/* A space that is put together from parts of another, some of them unpacked blocks. */
#pragma once

#include "delta/transform/container/packing.h"

typedef struct {
    DeltaRange plain;  /* in the unpacked space */
    DeltaRange stored; /* in the real one */
    Packing packing;
} Part;

static inline GArray *parts_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Part));
}

/* The size of the unpacked space. */
guint64 parts_end(const GArray *parts);

/* Reads an unpacked space, and keeps a few MiB of it. */
typedef struct PartReader PartReader;

/*
 * The parts ascend in the unpacked space and lie inside the real one; both arguments must outlive
 * the reader. A gap, or a block that does not unpack, reads as zeros.
 */
PartReader *part_reader_new(const DeltaInput *real, const GArray *parts);
void part_reader_free(PartReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PartReader, part_reader_free)

/* Unlike other inputs, it serves one thread at a time. */
DeltaInput part_reader_input(PartReader *reader);
