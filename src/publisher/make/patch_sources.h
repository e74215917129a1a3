/* How a channel's players get to a release, and what each way costs them. */
#pragma once

#include "publisher/make/comparison.h"
#include "publisher/make/content_cache.h"
#include "publisher/repository/repository.h"

#define PATCH_SOURCES_MAX 100

/* How much of the publisher's time goes into small downloads. */
typedef enum {
    EFFORT_NEAR,  /* patches from the last few releases: for a build that has been offered before */
    EFFORT_QUICK, /* the plain patch from the live release */
    EFFORT_FULL,  /* those from more releases, one from far back, and the one from nothing */
} SourceEffort;

/* How many of the channel's last releases get a patch, unless the command says. */
guint patch_sources_usual(SourceEffort effort);

typedef struct {
    char *from;                              /* the installed version */
    gboolean is_patch;                       /* else chunks */
    guint64 bytes;                           /* of the way that is quickest to apply */
    guint64 smallest;                        /* with `update --smallest` */
    guint64 component_bytes[MAX_COMPONENTS]; /* each component's part of `bytes` */
} UpdateCost;

/* What players download to get one release. */
typedef struct {
    char *version;
    guint64 size, files;   /* of the build */
    guint64 install_bytes; /* by chunks */
    UpdateCost install;    /* on a link where a patch from nothing finishes sooner */
    GArray *components;    /* RecordComponent */
    GPtrArray *routes;     /* Route */
    Comparison *changes;   /* from the release that was live when this one was offered; or NULL */
} Downloads;

/* With a route for each patch that starts at a release of this channel head. */
Downloads *downloads_read(const ChannelHead *head, const ReleaseRef *release, Progress *progress,
                          GError **error);
void downloads_free(Downloads *downloads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Downloads, downloads_free)

/*
 * Replaces the release's patches by those from the channel head's last `count` releases and from
 * any that is rolling out, and unless `count` is 0 by what else the effort stands for. One that the
 * object store already has is used again, even from an older release. One that is no smaller than
 * the chunks is left out, and so is one from a damaged release, with a notice.
 */
Downloads *patch_sources_make(Repository *repository, const ChannelHead *head, Release *release,
                              guint count, SourceEffort effort, ContentCache *cache,
                              GError **error);
