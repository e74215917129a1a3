/* The offer to install what the game needs, which comes between Play and the start. */
#pragma once

#include "gui/model/model.h"

typedef enum {
    OFFERED_WAITING,
    OFFERED_INSTALLED,
    OFFERED_NEEDS_RESTART,
    OFFERED_FAILED,
} OfferedState;

/* An item of the model's `offered`. */
typedef struct {
    const Prerequisite *prerequisite;
    GPtrArray *owner; /* keeps that, as the status is replaced after each job */
    OfferedState state;
    char *error; /* of OFFERED_FAILED */
} Offered;

/* Offers those that are due, after a start that they have held. */
void model_offer_prerequisites(Model *model, gboolean with_token);
/* After a crash: offers those that are not installed, or else all of them again. */
void model_offer_prerequisites_again(Model *model);

/* Whether any of the offer waits or has failed. */
gboolean model_can_install_prerequisites(const Model *model);
/* The one whose installer runs, or NULL. */
const Offered *model_running_prerequisite(const Model *model);

/* Runs each in turn, and starts the game if all succeed and none needs a restart. */
void model_install_prerequisites(Model *model);
void model_after_prerequisite(Model *model, Job *job);
/* Leaves the installer running, and runs no more. */
void model_stop_prerequisites(Model *model);
/* Starts the game. They are not offered again by this window, and with `for_good` by none. */
void model_waive_prerequisites(Model *model, gboolean for_good);
