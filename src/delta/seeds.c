#include "delta/seeds.h"

#define CACHE_LINE 64
#define POSITION_BITS 26
#define POSITION_MASK ((1u << POSITION_BITS) - 1)
#define PREFETCH_DISTANCE 128

G_STATIC_ASSERT(SEED_MOST_DATA / SEED_STRIDE - 1 <= POSITION_MASK);

/* One cache line. A slot is a tag from the hash above a position; a full bucket is a ring. */
typedef struct SeedBucket {
    guint32 added;
    guint32 slots[SEED_MOST_FOUND];
} SeedBucket;

static guint64 hash_key(const guint8 *key)
{
    return load_le64(key) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
           load_le64(key + SEED_SIZE - 8) * G_GUINT64_CONSTANT(0xc2b2ae3d27d4eb4f);
}

static SeedBucket *bucket_of(const SeedIndex *index, guint64 hash)
{
    return &index->buckets[(hash >> 32) * index->bucket_count >> 32];
}

static guint32 tag_of(guint64 hash)
{
    return (guint32)hash & ~POSITION_MASK;
}

void seed_index_build(SeedIndex *index, const guint8 *data, gsize size)
{
    g_assert(size <= SEED_MOST_DATA);
    index->bucket_count = (guint32)(size / sizeof(SeedBucket) + 1);
    gsize bytes = index->bucket_count * sizeof(SeedBucket);
    guint8 *memory = buffer_reserve(&index->memory, bytes + CACHE_LINE);
    index->buckets = (SeedBucket *)(memory + CACHE_LINE - (guintptr)memory % CACHE_LINE);
    memset(index->buckets, 0, bytes);

    guint64 last = 1;
    for (gsize at = 0; at + SEED_SIZE <= size; at += SEED_STRIDE) {
        if (at + PREFETCH_DISTANCE + SEED_SIZE <= size)
            seed_index_prefetch(index, data + at + PREFETCH_DISTANCE);
        guint64 hash = hash_key(data + at);
        /* Of a run of zeros only the start is worth finding, as it matches the longest. */
        if (hash == last)
            continue;
        last = hash;
        SeedBucket *bucket = bucket_of(index, hash);
        bucket->slots[bucket->added++ % SEED_MOST_FOUND] =
            tag_of(hash) | (guint32)(at / SEED_STRIDE);
    }
}

void seed_index_clear(SeedIndex *index)
{
    buffer_clear(&index->memory);
    *index = (SeedIndex){0};
}

guint seed_index_find(const SeedIndex *index, const guint8 *key, guint32 found[SEED_MOST_FOUND])
{
    guint64 hash = hash_key(key);
    const SeedBucket *bucket = bucket_of(index, hash);
    guint count = 0, used = MIN(bucket->added, SEED_MOST_FOUND);
    for (guint i = 0; i < used; i++) {
        found[count] = (bucket->slots[i] & POSITION_MASK) * SEED_STRIDE;
        count += (bucket->slots[i] & ~POSITION_MASK) == tag_of(hash);
    }
    return count;
}

void seed_index_prefetch(const SeedIndex *index, const guint8 *key)
{
    __builtin_prefetch(bucket_of(index, hash_key(key)));
}
