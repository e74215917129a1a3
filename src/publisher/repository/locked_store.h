/*
 * A locked release as the holder of its secret sees it: an object store like any other.
 *
 * Reading gives the release's own objects, decrypted, and those of the real object store. Writing
 * goes to a temporary folder, so nothing plain reaches the repository. make/lock.h encrypts that.
 */
#pragma once

#include "fetch/locked_objects.h"
#include "format/history.h"
#include "publisher/repository/object_store.h"
#include "publisher/storage/scratch.h"

typedef struct {
    ObjectStore *real, *view;
    Secret secret; /* never published, so the recipe stays the studio's */
    Secret key;    /* what `unlock` publishes */
    Digest id;
    LockedObjects *stored; /* NULL until it has a table */
    History *papers;       /* its one release, and the news that wait for it */
    Scratch *scratch;      /* private */
    Storage *written;      /* private */
} LockedStore;

/* With a new secret and no objects. It takes over the news of `replaced`, unless that is NULL. */
LockedStore *locked_store_new(ObjectStore *real, LockedStore *replaced, Progress *progress,
                              GError **error);
LockedStore *locked_store_open(ObjectStore *real, const ReleaseLock *lock, const Secret *secret,
                               Progress *progress, GError **error);
void locked_store_free(LockedStore *locked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedStore, locked_store_free)

/* Whether an object lies in the temporary folder. */
gboolean locked_store_has_written(const LockedStore *locked, const Digest *object);
/* The table's `papers`. `recipe` is the bytes of the recipe's object, or NULL. */
GBytes *locked_store_write_papers(const LockedStore *locked, GBytes *recipe);
