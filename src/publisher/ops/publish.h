/*
 * Offering a release to a channel's players: the steps that push, promote, rollout and rollback
 * share.
 *
 *   start -> check each platform -> ([pack] -> offer) each platform -> finish
 *
 * Each of those commands gives an array with a Published for each platform that it looked at.
 * Asking for what is already so writes nothing, so the rerun of a killed command finishes its job.
 */
#pragma once

#include "publisher/make/content_cache.h"
#include "publisher/make/patch_sources.h"
#include "publisher/ops/locking.h"

/* The release that is already next keeps whichever of the first two is not given. */
typedef struct {
    gint percent; /* of players, from 0 to 100; -1 for not given */
    gint64 start; /* Unix time; 0 for not given */
    gboolean mandatory;
    guint patches; /* how many of the channel's last releases get one */
    SourceEffort effort;
    gboolean completes; /* but with neither given, a running rollout goes to everyone */
    gboolean is_public; /* a new channel is meant to be public */
    gint64 asked; /* Unix time when `start` was given, before any wait for the lease; 0 for now */
    Encrypt encrypt, usual_encrypt; /* by the command line, and by the project file */
} RolloutOptions;

typedef struct {
    const ChannelHead *head; /* as it is now */
    Downloads *downloads;
    char *replaced; /* the version that was live until now, if that has changed */
    gboolean changed;
    gboolean skipped; /* the channel has moved on from the release; `downloads` is the live one's */
} Published;

typedef struct {
    Repository *repository;
    const RolloutOptions *rollout;
    ContentCache *cache;
    GPtrArray *results;
    GPtrArray *skipped; /* ChannelHead */
    GPtrArray *locking; /* ChannelHead: those on which the release is to be locked */
} Publish;

/* The channel heads that have the chosen version. Those that lack it get a notice. Free only the
 * array. */
GPtrArray *publish_choose_heads(Repository *repository, const ReleaseSelector *selector,
                                GError **error);

Publish publish_start(Repository *repository, const RolloutOptions *rollout);
void publish_clear(Publish *publish);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Publish, publish_clear)

/*
 * Refuses, before any long work, a version name that means another build, rollout options that
 * cannot be, and whatever the guards object to. A release that the channel has moved on from is an
 * old command that is run again: unless forced, the steps below then leave the channel head alone.
 */
MUST_CHECK gboolean publish_check(Publish *publish, ChannelHead *head, const char *version,
                                  const Digest *manifest, GError **error);
/* Whether the check found such a rerun. */
gboolean publish_skips(const Publish *publish, const ChannelHead *head);
/* Where the release goes: the channel head's object store, or its view for a locked release. */
ObjectStore *publish_store(const Publish *publish, const ChannelHead *head);
/* Stores the chunks of a new release for the channel head. The content cache has its contents. */
MUST_CHECK gboolean publish_pack(Publish *publish, const ChannelHead *head, Release *release,
                                 GError **error);
/* Makes the release's patches, and puts it in the channel head on the command's rollout options. */
MUST_CHECK gboolean publish_offer(Publish *publish, ChannelHead *head, Release *release,
                                  GError **error);
/* The same for a release that the channel head's object store already stores. */
MUST_CHECK gboolean publish_offer_stored(Publish *publish, ChannelHead *head,
                                         const ReleaseRef *reference, GError **error);
/* The same for a release of any channel head, which is packed anew from its files. */
MUST_CHECK gboolean publish_offer_copy(Publish *publish, ChannelHead *from,
                                       const ReleaseRef *reference, ChannelHead *to,
                                       GError **error);
/* Commits, and gives the results. */
GPtrArray *publish_finish(Publish *publish, GError **error);
