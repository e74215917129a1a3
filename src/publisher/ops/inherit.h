/*
 * The recipe of a push on one platform: that of the release before, with the project file's and
 * the command line's laid over it.
 *
 * The release before is the one of the same version, so that a rerun makes the same build. Else it
 * is the one that was pushed last to the channel, or else to any channel.
 */
#pragma once

#include "format/project.h"
#include "format/record.h"
#include "publisher/repository/repository.h"

typedef struct {
    const Recipe *given;    /* on the command line */
    const Project *project; /* or NULL. Its section for a platform replaces inheritance */
    gboolean fresh;
    gboolean is_secret; /* the push is to be locked, so it may inherit from a release that is */
} RecipeSources;

typedef struct {
    const char *platform;
    Recipe *recipe;

    /* The release before. All are NULL when there is none, or it cannot be read. */
    const ChannelHead *head;
    const ObjectStore *store; /* through which it was read; only to be compared afterwards */
    Record *record;
    Recipe *before;

    GError *problem;         /* `recipe` lacks what it should have inherited */
    gboolean held_arguments; /* `before` is private, and its arguments were not taken */
    gboolean held_sections;  /* the same for its launch options and prerequisites */
} Inherited;

/* Fails only when the storage does. */
Inherited *inherit_recipe(Repository *repository, const RecipeSources *sources, const char *channel,
                          const char *platform, const char *version, GError **error);
void inherited_free(Inherited *inherited);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inherited, inherited_free)
