/*
 * The installers that a release wants run before it starts, such as the Visual C++ runtime's.
 *
 * Each version of one is settled once for this user of this computer, whichever folder, channel or
 * release brought it. Nothing here asks: the front end gets the player's consent first.
 */
#pragma once

#include "engine/launcher.h"
#include "format/launch_table.h"
#include "format/manifest.h"

typedef enum {
    PREREQUISITE_DUE,
    PREREQUISITE_SKIPPED, /* the player does not want to be asked again */
    PREREQUISITE_INSTALLED,
} PrerequisiteState;

typedef struct {
    char *id; /* stands for this version of it */
    char *name;
    Texts *title;  /* never empty */
    char *version; /* NULL when the studio gave none */
    gboolean elevate;
    PrerequisiteState state;
} Prerequisite;

/* Those of a release in the studio's order, in an array that frees them. */
GPtrArray *prerequisites_list(Launcher *launcher, const Manifest *manifest);
/* A new array of those that are due, which does not own them. Takes NULL. */
GPtrArray *prerequisites_due(const GPtrArray *prerequisites);

typedef struct {
    gboolean on_terminal; /* it gets our input and standard error; else its output is dropped */

    gboolean restart; /* it succeeded, and asks for the computer to be restarted */
} PrerequisiteRun;

/*
 * Hashes the installer and the files that ship beside it, runs it, and waits with the folder's lock
 * held. Runs one that is settled too. A cancel stops the waiting, not the installer.
 *
 * FAIL_DAMAGED for a file that differs from the release,
 * FAIL_DISK when elevation is refused, FAIL_OTHER for an exit code that is not declared, FAIL_BUSY
 * when another launcher holds the folder or the installed release no longer has this `id`.
 */
MUST_CHECK gboolean launcher_install_prerequisite(Launcher *launcher, const char *id,
                                                  PrerequisiteRun *run, Progress *progress,
                                                  GError **error);
/* One that is installed stays so. */
MUST_CHECK gboolean launcher_skip_prerequisite(Launcher *launcher, const char *id, GError **error);
