/* The model in words: what the button, its status and the rest of the window say. */
#pragma once

#include "gui/model/model.h"

typedef enum {
    TONE_PLAIN,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
} Tone;

/* The small actions under the status. */
typedef enum {
    OFFER_FOLDER = 1 << 0, /* shows it; change it, or locate an install */
    OFFER_PLAY_WHEN_READY = 1 << 1,
    OFFER_PLAY_INSTALLED = 1 << 2,
    OFFER_START_ANOTHER = 1 << 3,
    OFFER_COPY_DETAILS = 1 << 4,
    OFFER_OTHER_FOLDER = 1 << 5,
    OFFER_CANCEL_INSTALL = 1 << 6,
    OFFER_REPAIR = 1 << 7,
} StatusOffer;

/* Every text is plain, never markup, and any but the first two may be NULL. */
typedef struct {
    State state;
    const char *button;
    char *title, *detail;
    gboolean pressable;
    gboolean leading; /* the button is the way forward, and wears the accent */
    Tone tone;
    double bar; /* negative for none */
    guint offers;

    /* The banner holds these two for as long as they last. */
    char *banner; /* maintenance, or an expired channel file */
    char *notice; /* the studio's */

    char *message; /* the launcher's own, in the toast */
    gboolean message_warns, message_offers_menu_entry;
    Dialog message_leads_to;
    guint message_seconds;

    char *stripe;
    const char *invitation, *invitation_reason; /* to sign in */
} ViewState;

ViewState *view_state_new(const Model *model);
void view_state_free(ViewState *view_state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ViewState, view_state_free)

/* What Copy details gives: the failure, and the facts that support would ask for. */
char *view_state_details(const Model *model);
