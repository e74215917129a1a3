/* A build's launch options and prerequisites, as the head of its manifest holds them. */
#pragma once

#include "base/wire.h"
#include "format/texts.h"

#define LAUNCH_MAX_ENTRIES 32 /* of each list */
#define LAUNCH_MAX_CODES 64
/* Names the manifest's own executable and arguments, so no option may have it. */
#define LAUNCH_DEFAULT "default"

typedef struct {
    char *name;   /* a valid NAME_KEY, which no other entry of its list has */
    Texts *title; /* may be NULL */
    char *executable;
    GStrv arguments; /* all of them; never NULL */
    char *workdir;   /* a folder's path; "" for the top */

    /* Only a prerequisite has the rest. */
    char *version; /* "" when the installer's hash stands for it */
    gboolean elevate;
    GArray *success, *restart; /* exit codes, as guint32 */
} LaunchEntry;

typedef struct {
    GPtrArray *options, *prerequisites; /* LaunchEntry, in the studio's order */
} LaunchTable;

LaunchTable *launch_table_new(void);
void launch_table_free(LaunchTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchTable, launch_table_free)

/* Appends an entry with no executable, arguments or working folder yet, for the caller to fill. */
LaunchEntry *launch_list_add(GPtrArray *list, const char *name);
/* NULL when there is none, as for a NULL name. */
const LaunchEntry *launch_list_find(const GPtrArray *list, const char *name);
/* What players read: its title in that language or another, or else its name. */
const char *launch_entry_title(const LaunchEntry *entry, const char *language);

guint launch_table_count(const LaunchTable *table);
/* The options, and then the prerequisites. */
LaunchEntry *launch_table_at(const LaunchTable *table, guint index);

/* Whether a path lies in that installer's folder, and no executable of the game does. */
gboolean launch_installer_owns(const LaunchTable *table, const char *executable,
                               const LaunchEntry *installer, const char *path);

/* Gives an empty table when `in` has nothing left, and turns it bad for a malformed one. */
LaunchTable *launch_table_read(Wire *in);
void launch_table_put(GByteArray *out, const LaunchTable *table);
LaunchTable *launch_table_copy(const LaunchTable *table);
