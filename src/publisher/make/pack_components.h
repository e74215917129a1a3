/* What components ask of a release's packs and chunk index, and what each costs there. */
#pragma once

#include "fetch/layout.h"
#include "publisher/repository/release.h"

/* For each chunk of a release, the components of all the contents that have its bytes. */
typedef struct {
    const Chunk *chunks;
    ComponentSet *sets;
} ChunkComponents;

/* `whole` is the release's layout. */
ChunkComponents chunk_components_find(const Release *release, const Layout *whole);
void chunk_components_clear(ChunkComponents *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChunkComponents, chunk_components_clear)

static inline ComponentSet chunk_components_of(const ChunkComponents *of, const Chunk *chunk)
{
    return of->sets[chunk - of->chunks];
}

/* Sorts pointers to the release's chunks by their components, and else keeps their order. */
void chunk_components_sort(const ChunkComponents *of, GPtrArray *chunks);
/*
 * A request reads across a short gap. So where an earlier pack has a little of a component between
 * other chunks, all of that pack's chunks lose their pieces. `shared` is in the stored order.
 */
void chunk_components_unshare(const ChunkComponents *of, const GPtrArray *shared);

/* How many chunks from `first` on make the next page of the index. */
guint pack_page_length(const Release *release, const Layout *whole, guint first);

/* Sets the record's components, with their sizes and their part of a first install's chunks. */
void pack_price_components(Release *release, const Layout *whole);
