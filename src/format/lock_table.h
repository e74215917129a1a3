/*
 * The table of a locked release: where the encrypted parts of its new objects lie. Anybody can read
 * which parts there are, so that launchers download ahead and `prune` and `sync` need no key.
 */
#pragma once

#include "base/digest.h"
#include "base/fail.h"
#include "format/component.h"

#define LOCK_TABLE_MAX_SIZE (64u << 20)
#define LOCK_TABLE_MAX_ENTRIES 1000000
#define LOCK_TABLE_MAX_GROUPS 50000
#define LOCK_PART_MAX_SIZE (1u << 20)

/* What an install of one build downloads ahead. */
typedef struct {
    Digest from;     /* a manifest's id */
    GArray *numbers; /* guint: of parts, ascending */
} LockPreload;

/*
 * In place of that, where the patch has components: the parts of one of its groups, and who wants
 * them. The new release's names are secret, so the sets are of the manifest `from`.
 */
typedef struct {
    LockPreload preload;
    ComponentSet reads;  /* as in layout.h */
    ComponentSet known;  /* those who choose one of these, */
    GStrv languages;     /* those who play in one of these, which new components are for, */
    gboolean by_default; /* or everybody */
} LockGroup;

typedef struct {
    GArray *parts;       /* Piece, each encrypted by itself */
    GPtrArray *preloads; /* LockPreload */
    GPtrArray *groups;   /* LockGroup */
    GArray *shared;      /* Digest: objects of earlier releases that it may lean on */
    GBytes *names;       /* encrypted: lock_names_write */
    GBytes *papers;      /* encrypted for the publisher alone */
} LockTable;

LockTable *lock_table_new(void);
/* Appends one with no parts yet. */
LockPreload *lock_table_add_preload(LockTable *table, const Digest *from);
const LockPreload *lock_table_find_preload(const LockTable *table, const Digest *from);
/* Appends one with no parts and no languages yet. */
LockGroup *lock_table_add_group(LockTable *table, const Digest *from);
/* Adds a group's parts to the preload of its build, which is made if there is none. */
void lock_table_take_group(LockTable *table, const LockGroup *group);
LockTable *lock_table_parse(GBytes *bytes, GError **error);
GBytes *lock_table_write(const LockTable *table);
void lock_table_free(LockTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockTable, lock_table_free)

/* An object, which is these parts of the table, decrypted and end to end. */
typedef struct {
    Digest object;
    guint first, count;
    guint32 size;
} LockedObject;

/* The LockedObject of a table, whose parts follow each other. */
GArray *lock_names_parse(GBytes *bytes, const LockTable *table, GError **error);
GBytes *lock_names_write(const GArray *objects);
