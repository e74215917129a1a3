/*
 * The objects of one channel's feed, in the user's cache folder, as the mirrors have them: those of
 * a private channel stay encrypted. They are hashed again on every reading, so the cache needs no
 * trust and no flush. Safe on any thread.
 */
#pragma once

#include "engine/launcher.h"
#include "fetch/source.h"
#include "format/blob.h"

typedef struct FeedCache FeedCache;

/* `code` is NULL for a public channel. */
FeedCache *feed_cache_new(const Launcher *launcher, const char *channel, const char *code);
FeedCache *feed_cache_ref(FeedCache *cache);
void feed_cache_unref(FeedCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FeedCache, feed_cache_unref)

const char *feed_cache_channel(const FeedCache *cache);
const char *feed_cache_code(const FeedCache *cache);

/*
 * A blob's plain bytes. What is not here comes from `upstream`, which gives objects as they are
 * stored, and is kept. With a NULL `upstream` that is FAIL_MISSING.
 */
GBytes *feed_cache_read(const FeedCache *cache, const RepoSource *upstream, const Blob *blob,
                        gsize limit, Progress *progress, GError **error);

/* The channel file that the objects belong to, and the server's time then; NULL if none was kept.
 */
GBytes *feed_cache_load_channel(const FeedCache *cache, gint64 *now);
void feed_cache_save_channel(const FeedCache *cache, GBytes *envelope, gint64 now);
/* Deletes every object that is not in the set of Digest. */
void feed_cache_keep_only(const FeedCache *cache, GHashTable *objects);
