/* Which objects of an object store its channel files lead to: what players may ask for. */
#pragma once

#include "publisher/repository/repository.h"

/* The first release that was found to need an object. */
typedef struct {
    const ChannelHead *head;
    const char *version; /* NULL for the channel head's history and route map */
} Owner;

typedef struct {
    GHashTable *objects; /* Digest -> Owner */
    /* The first thing that could not be read, or NULL. What lies behind it is not in `objects`. */
    GError *gap;
} Reachable;

/*
 * Goes by the channel heads as they are in memory, which must not change while it is in use. In a
 * closed object store, every object counts as reachable.
 */
Reachable *reachable_walk(Repository *repository, const ObjectStore *store, GError **error);
/* The same for those of any channel heads that lie in the object store. */
Reachable *reachable_walk_heads(const GPtrArray *heads, const ObjectStore *store,
                                Progress *progress, GError **error);
/* The same, but a gap is an error. */
Reachable *reachable_walk_whole(Repository *repository, const ObjectStore *store, GError **error);
/* What one release needs, with the news of `papers` unless that is NULL. A gap is an error. */
Reachable *reachable_walk_release(const ObjectStore *store, const ReleaseRef *release,
                                  const History *papers, Progress *progress, GError **error);
void reachable_free(Reachable *reachable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reachable, reachable_free)
