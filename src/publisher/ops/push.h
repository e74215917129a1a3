/*
 * Publishes builds as one version: every platform's is checked and stored before any is offered.
 * The result is as publish.h describes.
 */
#pragma once

#include "publisher/build/notes.h"
#include "publisher/ops/inherit.h"
#include "publisher/ops/publish.h"

typedef struct {
    const char *path;     /* a folder or an archive */
    const char *platform; /* NULL for the executable's */
} PushBuild;

typedef struct {
    const PushBuild *builds; /* one for each platform */
    guint count;
    const char *keys; /* their folder, which must not be shipped; or NULL */
    RecipeSources recipe;
    const char *channel, *version;
    Notes notes;
    RolloutOptions rollout;
} PushOptions;

/* `recipes` may be NULL. It gets an Inherited for each build, for the caller to free. */
GPtrArray *push_run(Repository *repository, const PushOptions *push, GPtrArray *recipes,
                    GError **error);
