/*
 * A release's patch from nothing, which makes a first install smaller than the chunks do.
 *
 * Unchanged content is not compressed again. Either the patch takes over the segments of an earlier
 * one, or, where small edits lie all over the build, the release has none of its own: it lists the
 * earlier build's, and a first install goes on from there by the ordinary patch.
 */
#pragma once

#include "publisher/make/patch_reuse.h"
#include "publisher/repository/repository.h"

/* Whether enough of the release is compressible for such a patch to be worth its making. */
gboolean install_patch_pays(const Release *release);

/* The latest build that has a patch from nothing, and what the release could take over from it. */
typedef struct InstallBase InstallBase;

/* `sources` are releases of the channel head, newest first. With none to go by, it is empty. */
InstallBase *install_base_find(const Repository *repository, const ChannelHead *head,
                               const GPtrArray *sources, const Release *release,
                               ContentCache *cache, GError **error);
void install_base_free(InstallBase *base);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InstallBase, install_base_free)

/* The base's release, if a patch from that may do in place of a new one from nothing; or NULL. */
const ReleaseRef *install_base_to_go_through(const InstallBase *base);

/* Adds the base's patch to the record if it does, and otherwise makes a new one. */
MUST_CHECK gboolean install_patch_add(Release *release, const InstallBase *base,
                                      ContentCache *cache, Progress *progress, GError **error);
