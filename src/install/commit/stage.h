/*
 * The numbered slots in which a target's incoming files are built.
 *
 *   open -> the caller fills and checks the slots -> seal -> commit
 *
 * The game is untouched until the commit, so it may run meanwhile. There is a stage for each target
 * manifest, and whatever its slots hold outlives a failure, a restart and other targets' commits.
 */
#pragma once

#include "install/survey/survey.h"

typedef struct Stage Stage;

/* Needs the lock, and the survey must outlive it. Keeps the target's manifest for install_manifest.
 */
Stage *stage_open(Survey *survey, GError **error);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

/*
 * A new string with the path for an incoming entry; its folder exists. The caller fills the slot of
 * every incoming file that is not empty, and nothing else. Safe from any thread.
 */
char *stage_slot(const Stage *stage, guint entry);
/* Takes the caller's word that the slots are right. Makes the empty files, sets modes, flushes. */
MUST_CHECK gboolean stage_seal(Stage *stage, Progress *progress, GError **error);

/* What earlier runs have staged for a survey's target. Needs no lock and hashes nothing. */
typedef struct {
    guint64 needed;    /* disk space that staging and committing take, beyond what is staged */
    guint64 staged;    /* bytes that the slots of incoming files already hold */
    gboolean complete; /* sealed for just these incoming files, and untouched since */
} StageStatus;

StageStatus stage_status(const Survey *survey);

/*
 * Whether a stage for that target has been sealed, and without which components. Looks at no slot,
 * and needs no lock.
 */
gboolean stage_is_sealed(const Install *install, const Digest *target, ComponentSet *omitted);
/* Whether anything is being staged, for whatever target. Needs no lock. */
gboolean stage_any(const Install *install);
/* Removes the stage of this manifest, if there is one. Needs the lock. */
MUST_CHECK gboolean stage_drop(Install *install, const Digest *manifest, GError **error);
/*
 * Moves the slots whose contents the survey's target wants into its stage, from the stages of all
 * manifests but these. Needs the lock. A failure costs only their download. TRUE if it took any.
 */
gboolean stage_take_from_others(Survey *survey, const Digest *manifests, guint count);
/* Removes the stages of all manifests but these. Needs the lock. */
MUST_CHECK gboolean stage_drop_others(Install *install, const Digest *manifests, guint count,
                                      GError **error);
