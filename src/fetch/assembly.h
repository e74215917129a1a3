/*
 * Rebuilds the contents of one release into files.
 *
 *   new -> want... -> [resume] -> [copy] -> [apply_patch...] -> [fill_from_chunks] -> free
 *
 * A content is done once its whole file has matched the manifest's hash. Each step works only on
 * what is not done, and keeps the bytes in its file that are already right, so a step that fails
 * or is killed loses only what was in flight, and the next step makes what the last could not.
 * Nothing is flushed here. Each step begins its own phases of the Progress.
 */
#pragma once

#include "fetch/layout.h"
#include "fetch/source.h"
#include "format/patch_table.h"
#include "format/record.h"

typedef struct Assembly Assembly;

/* The source and the manifest must outlive it. */
Assembly *assembly_new(const RepoSource *source, const Manifest *manifest);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

/* Asks, once, for a non-empty content of the manifest at `path`, whose folder exists. */
void assembly_want(Assembly *assembly, const Digest *content, const char *path);
/* Where a content is wanted, or NULL. */
const char *assembly_path(const Assembly *assembly, const Digest *content);
gboolean assembly_is_pending(const Assembly *assembly, const Digest *content);
/* How many wanted contents are not done. */
guint assembly_pending(const Assembly *assembly);

/* Looks at what an earlier run left at the wanted paths, and removes what cannot be read. */
MUST_CHECK gboolean assembly_resume(Assembly *assembly, Progress *progress, GError **error);

/* Copies the pending contents that `locate` finds. A wrong or unreadable file is no error. */
MUST_CHECK gboolean assembly_copy(Assembly *assembly, ContentLocator locate, gpointer user,
                                  Progress *progress, GError **error);

/* Says that a patch, not chunks, made what an earlier run left. It matters only to the Progress. */
void assembly_note_patched(Assembly *assembly);

/* Asked from any thread before each request for contents. After one FALSE, none is started. */
typedef struct {
    gboolean (*go_on)(gpointer user);
    gpointer user;
    gint stopped;
} AssemblyWatch;

/* A step that is stopped succeeds, and leaves the rest pending. NULL ends the watch. */
void assembly_watch(Assembly *assembly, AssemblyWatch *watch);
void assembly_share_watch(Assembly *assembly, const Assembly *watched);
gboolean assembly_is_stopped(const Assembly *assembly);

/* For the publisher's test of a patch that it has just made. They must outlive the assembly. */
void assembly_use_proofs(Assembly *assembly, DeltaProofs *proofs);
