/* Fills an assembly by applying a patch to the files of an earlier release. */
#pragma once

#include "fetch/assembly.h"

/*
 * Applies the table's segments over the files of `old`, which `locate` finds; NULL is nothing.
 * A segment that is of
 * an unknown kind, lacks its sources, is damaged or makes wrong bytes is no error: its contents
 * stay pending.
 */
MUST_CHECK gboolean assembly_apply_patch(Assembly *assembly, const PatchTable *table,
                                         const Manifest *old, ContentLocator locate, gpointer user,
                                         Progress *progress, GError **error);
