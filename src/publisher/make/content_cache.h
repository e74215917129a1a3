/*
 * The file contents that a command has at hand, by hash: those of the build, and those rebuilt from
 * packs into a temporary folder. So an old release costs only what the new one does not share.
 */
#pragma once

#include "fetch/layout.h"
#include "publisher/repository/release.h"

typedef struct ContentCache ContentCache;

ContentCache *content_cache_new(void);
/* Removes the temporary folder. */
void content_cache_free(ContentCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContentCache, content_cache_free)

void content_cache_add_build(ContentCache *cache, const char *folder, const Manifest *manifest);
/* Rebuilds those contents of `wanted`, a layout of the release, that are not at hand. */
MUST_CHECK gboolean content_cache_rebuild(ContentCache *cache, const Release *release,
                                          const Layout *wanted, Progress *progress, GError **error);
/* Frees the disk of rebuilt contents that none of the layouts has. */
void content_cache_trim(ContentCache *cache, const GPtrArray *layouts);
/* A ContentLocator. */
char *content_cache_locate(gpointer cache, const Content *content);

/* A new, empty folder in the temporary one, for other work. */
char *content_cache_make_folder(ContentCache *cache, GError **error);
/* Where such a folder keeps a content. */
char *content_cache_path_in(const char *folder, const Digest *content);
