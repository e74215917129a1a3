#include "delta/transform/container/proofs.h"

typedef struct {
    Digest plain; /* first: the proof is its own key */
    const DeltaInput *space;
    Block block;
} Proof;

struct DeltaProofs {
    GMutex mutex;
    GHashTable *known;
};

DeltaProofs *delta_proofs_new(void)
{
    DeltaProofs *proofs = g_new0(DeltaProofs, 1);
    g_mutex_init(&proofs->mutex);
    proofs->known = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL);
    return proofs;
}

void delta_proofs_free(DeltaProofs *proofs)
{
    g_hash_table_unref(proofs->known);
    g_mutex_clear(&proofs->mutex);
    g_free(proofs);
}

void proofs_add(DeltaProofs *proofs, const DeltaInput *space, const Block *block,
                const guint8 *plain)
{
    Proof proof = {digest_of(plain, block->plain_size), space, *block};
    g_mutex_lock(&proofs->mutex);
    g_hash_table_add(proofs->known, g_memdup2(&proof, sizeof proof));
    g_mutex_unlock(&proofs->mutex);
}

static Proof find_proof(DeltaProofs *proofs, const guint8 *plain, gsize size)
{
    Digest hash = digest_of(plain, size);
    g_mutex_lock(&proofs->mutex);
    const Proof *found = g_hash_table_lookup(proofs->known, &hash);
    Proof proof = found ? *found : (Proof){0};
    g_mutex_unlock(&proofs->mutex);
    return proof;
}

gsize proofs_find(DeltaProofs *proofs, Packing packing, const guint8 *plain, gsize size,
                  Buffer *out)
{
    Proof proof = proofs ? find_proof(proofs, plain, size) : (Proof){0};
    DeltaRange stored = proof.block.stored;
    if (proof.space && proof.block.packing == packing &&
        proof.space->read(proof.space->user, stored.offset, buffer_reserve(out, stored.size),
                          stored.size, NULL))
        return stored.size;
    return 0;
}
