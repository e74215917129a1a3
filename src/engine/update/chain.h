/*
 * The steps before the last one, where no patch leads straight to the target.
 *
 *   find or new -> [make_manifest] -> select -> apply -> free
 *
 * The builds on the way are never installed. What they change lies in the download's spool, or
 * already in its slot if the target has it too, so the game changes in one commit as ever.
 */
#pragma once

#include "engine/update/step.h"

typedef struct Chain Chain;

/*
 * Reads the channel's route map, and the records on the best way from `base` to `target`. Sets
 * `*chain` to NULL when there is no usable way. The download and the target must outlive it.
 */
MUST_CHECK gboolean chain_find(Download *download, const Blob *map, const Manifest *base,
                               const Record *target, const RouteConditions *conditions,
                               Chain **chain, Progress *progress, GError **error);
/* For a first install by way of an earlier build. */
Chain *chain_new_install(Download *download, const Record *target, const InstallChoice *choice);
void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

/*
 * Says which components the player is to have, by the target's selection. The steps make only those
 * of them that the chain's start has not left out. The manifest must outlive the chain's use.
 */
void chain_select(Chain *chain, const Manifest *target);

/* The patches from the chain's end to the target. */
PatchChoice chain_last_patches(const Chain *chain);
/* The download of the steps before those. 0 for NULL. */
guint64 chain_bytes(const Chain *chain);
/* The target's manifest, by every step's patch. `speed` is the link's, in bytes a second. */
Manifest *chain_make_manifest(Chain *chain, double speed, Progress *progress, GError **error);

/* What this disk has. Each function gets `user`. */
typedef struct {
    ContentLocator locate, locate_suspect;
    gpointer user;
    guint64 spare; /* the free bytes that the slots leave for the builds on the way */
} ChainPlace;

/*
 * Takes every step, from the one at which an earlier run stopped. What the chain
 * cannot make, for damage or lack of room too, stays pending.
 */
MUST_CHECK gboolean chain_apply(Chain *chain, Assembly *target, const ChainPlace *place,
                                Progress *progress, GError **error);
