/*
 * A game's folder, and what Outrider knows about it in the folder's ".outrider".
 *
 *   install_open -> survey_take -> stage_open -> (fill the slots) -> stage_seal -> stage_commit
 *
 * Opening settles any commit that a crash cut short, so the folder is then exactly one release.
 * Anything of ours that is torn or lost reads as absent, and the next commit adopts the files that
 * are there. Nothing stored names the folder's own path. An Install is for one thread at a time.
 */
#pragma once

#include "base/progress.h"
#include "format/manifest.h"
#include "install/state.h"
#include "platform/lock.h"

typedef struct Install Install;

typedef enum {
    INSTALL_CREATE,   /* makes the folder if need be, and takes its lock */
    INSTALL_EXISTING, /* takes the lock; a folder that is not ours yet opens as INSTALL_LOOK does */
    /* Only reads, even beside another Outrider. It locks just to settle a commit that is nobody's.
     */
    INSTALL_LOOK,
} InstallMode;

/* FAIL_BUSY when another Outrider holds the folder; FAIL_USAGE when it is another game's. */
Install *install_open(const char *dir, const char *game, InstallMode mode, Progress *progress,
                      GError **error);
void install_close(Install *install);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Install, install_close)

/* The id of the game that a folder belongs to, as a new string; NULL for none. Takes no lock. */
char *install_find_game(const char *dir);

/* Absolute, with links resolved. */
const char *install_dir(const Install *install);
/* Whether the lock is held. Everything that changes the folder needs it. */
gboolean install_is_locked(const Install *install);
/* 32 random hexadecimal digits that place this install in rollouts. Lasting once it is locked. */
const char *install_id(const Install *install);

/* Both give NULL for none, and are good until the next commit or trim. */
const Installed *install_current(const Install *install);
/* What a rollback brings. It is never a release that was itself left by a rollback. */
const Installed *install_previous(const Install *install);
/* The releases that the store keeps for switching back, from 0, the latest; NULL past the last. */
const Installed *install_earlier(const Install *install, guint index);

/*
 * A new reference to an installed, earlier or staged release's manifest; NULL when we lack it. Of
 * the first two it is the selection that the folder has or had.
 */
Manifest *install_manifest(const Install *install, const Digest *id);
/*
 * Puts back the manifest of install_current when install_manifest lacks it. Without it, an update
 * to another build has to take the old build's files for the player's.
 */
MUST_CHECK gboolean install_save_manifest(Install *install, Manifest *manifest, GError **error);

/* The installed manifest. FAIL_USAGE when nothing is installed, FAIL_DAMAGED when it is lost. */
Manifest *install_require_manifest(Install *install, GError **error);
/* Sets that FAIL_USAGE, and gives FALSE. */
gboolean install_fail_empty(const Install *install, GError **error);

/* Metadata values are small, durable and private to the user. A name is a plain file name. */
GBytes *install_metadata(const Install *install, const char *name);
/* NULL removes the value. Saving what it already holds writes nothing. */
MUST_CHECK gboolean install_save_metadata(Install *install, const char *name, GBytes *value,
                                          GError **error);

/* The same for a list of paths. An absent value is an empty list; saving NULL removes it. */
GStrv install_metadata_paths(const Install *install, const char *name);
MUST_CHECK gboolean install_save_metadata_paths(Install *install, const char *name, GStrv paths,
                                                GError **error);

/*
 * The game also counts as running while this atomic number, which must outlive the install, is
 * above 0. No search finds a game that is all in a program from elsewhere, such as a batch file's.
 */
void install_heed_children(Install *install, const gint *count);
/* Whether the installed game runs, whoever started it. */
gboolean install_game_running(Install *install);

/* store_trim and store_give_room on this folder. Both need the lock. */
MUST_CHECK gboolean install_trim_store(Install *install, guint64 budget, Progress *progress,
                                       GError **error);
gboolean install_free_store(Install *install, const Manifest *target, guint64 bytes,
                            Progress *progress);

/* The rest is for the surveys, commits, moves and removals of this module. */

/* Takes the lock of a folder, making it and ".outrider" if need be. */
Lock *install_lock_folder(const char *dir, GError **error);
/* Everything that changes the folder starts with this. */
MUST_CHECK gboolean install_may_write(const Install *install, GError **error);
/* FAIL_BUSY, naming the program, when one runs from the folder. */
MUST_CHECK gboolean install_require_idle(Install *install, GError **error);
/* As install_manifest, but a file that cannot be read is an error. */
MUST_CHECK gboolean install_load_manifest(Install *install, const Digest *id, Manifest **manifest,
                                          GError **error);

/* The list that state.h describes. */
const GPtrArray *install_releases(const Install *install);
/* Both tell the open folder how a commit ended. One that left its journal forbids all changes. */
void install_note_commit(Install *install, GPtrArray *releases, const Manifest *manifest);
void install_note_failed_commit(Install *install);

/* Removes the metadata but for displaced files, drops the lock, and removes the folder if empty. */
MUST_CHECK gboolean install_remove_metadata(Install *install, GError **error);
