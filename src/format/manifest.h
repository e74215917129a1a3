/*
 * One build, whole. A Manifest never changes, is shared by reference count, and always holds that:
 *
 * - paths pass relpath_problem, are sorted by bytes, and differ even when case is ignored;
 * - every parent of an entry is a folder entry, so nothing lies under a link;
 * - no link leads out of the tree or into .outrider, by itself or through other links;
 * - each program is a file entry of the base game, with the exec bit and without the keep flag;
 * - files of one hash have one size.
 */
#pragma once

#include "base/digest.h"
#include "base/fail.h"
#include "format/launch_table.h"
#include "format/manifest_entry.h"

typedef struct Manifest {
    Digest id;     /* the SHA-256 of `plain` */
    GBytes *plain; /* the strings point into it */
    const char *executable;
    const char *const *arguments;   /* ends with NULL, and is never NULL itself */
    const char *workdir;            /* the folder entry that the game starts in; "" for the top */
    const LaunchTable *launch;      /* never NULL */
    const char *const *executables; /* `executable`, and then each other that an option starts */
    const ManifestEntry *entries;
    guint count;
    guint files;  /* how many of the entries are files */
    guint64 size; /* of all files */

    const GArray *components;     /* Component; never NULL */
    ComponentSet omitted;         /* those whose entries a selection leaves out; see selection.h */
    const struct Manifest *whole; /* itself, unless it is a selection */
} Manifest;

/* Keeps a reference to `plain`. FAIL_DAMAGED, or FAIL_TOO_OLD. */
Manifest *manifest_parse(GBytes *plain, GError **error);
Manifest *manifest_ref(const Manifest *manifest);
void manifest_unref(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_unref)

static inline const Component *manifest_component(const Manifest *manifest, guint index)
{
    return &g_array_index(manifest->components, Component, index);
}

/* The entry with exactly this path, or NULL. Its index is `entry - manifest->entries`. */
const ManifestEntry *manifest_find(const Manifest *manifest, const char *path);
/* Whether the path is one of the executables, or a prerequisite's installer. */
gboolean manifest_is_program(const Manifest *manifest, const char *path);

/* The zstd form, which a repository stores. */
GBytes *manifest_pack(const Manifest *manifest);
/* Unpacks no more than `size` bytes, and parses them only when their hash is `id`. */
Manifest *manifest_unpack(GBytes *packed, const Digest *id, guint64 size, GError **error);

/* Takes entries in any order, copies their strings, and adds the parent folders that they lack. */
typedef struct ManifestBuilder ManifestBuilder;

ManifestBuilder *manifest_builder_new(void);
void manifest_builder_set_workdir(ManifestBuilder *builder, const char *workdir);
/* `launch` must outlive the builder. */
void manifest_builder_set_launch(ManifestBuilder *builder, const LaunchTable *launch);
/* Copies it. Entries name components by the order in which they were added. */
void manifest_builder_add_component(ManifestBuilder *builder, const Component *component);
void manifest_builder_add(ManifestBuilder *builder, const ManifestEntry *entry);
/*
 * Gives each program its exec bit, and takes its keep flag and its component. `arguments` may be
 * NULL. FAIL_USAGE, naming the path, for a build that breaks a rule above.
 */
Manifest *manifest_builder_finish(ManifestBuilder *builder, const char *executable,
                                  const char *const *arguments, GError **error);
void manifest_builder_free(ManifestBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ManifestBuilder, manifest_builder_free)
