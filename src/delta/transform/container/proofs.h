/* The blocks that have been seen to be rebuilt, so that a patch's test need not pack them. */
#pragma once

#include "delta/transform/container/packing.h"

/* `plain` packs to the block, which lies in `space`. Any thread may call either. */
void proofs_add(DeltaProofs *proofs, const DeltaInput *space, const Block *block,
                const guint8 *plain);
/* Puts what `plain` is proven to pack to into `out`, and gives its size, or 0. `proofs` may be
 * NULL. */
gsize proofs_find(DeltaProofs *proofs, Packing packing, const guint8 *plain, gsize size,
                  Buffer *out);

DeltaProofs *delta_proofs_new(void);
void delta_proofs_free(DeltaProofs *proofs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeltaProofs, delta_proofs_free)
