/*
 * A picture of the feed. It is immutable, may outlive its feed, and may be shared between threads.
 * Its bytes are read only from the cache, which launcher_fetch_pictures fills from the mirrors.
 */
#pragma once

#include "engine/feed_cache.h"
#include "format/pictures.h"

typedef struct {
    char *address; /* as its Markdown has it; NULL for one that is in no text */
    int width, height;
    Blob object; /* one part */
    FeedCache *cache;
} FeedPicture;

/* NULL for a NULL picture. */
FeedPicture *feed_picture_new(FeedCache *cache, const Picture *picture, const char *address);
/* These two take NULL. */
FeedPicture *feed_picture_ref(FeedPicture *picture);
void feed_picture_unref(FeedPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FeedPicture, feed_picture_unref)
/* An empty array that holds references. */
GPtrArray *feed_pictures_new(void);

/* Whether both have the same bytes, or are NULL. */
gboolean feed_picture_equal(gconstpointer one, gconstpointer other);
guint feed_picture_hash(gconstpointer picture);

/* A PNG or a JPEG, as it was signed; NULL while it is not in the cache. */
GBytes *feed_picture_read(const FeedPicture *picture);
/* Caches pictures of one feed. It tries them all, and gives the first failure. */
MUST_CHECK gboolean launcher_fetch_pictures(Launcher *launcher, const GPtrArray *pictures,
                                            Progress *progress, GError **error);
