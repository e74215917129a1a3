/* The choice of components: at the first install, from the settings, and for a new language. */
#pragma once

#include "format/component.h"
#include "gui/model/model.h"

/* The ComponentState of the release that is installed or on its way; NULL when it has none. */
GPtrArray *model_components(const Model *model);

/* What the dialog in front, or the settings' page, asks. Bit N of a set is item N of `offered`. */
typedef struct {
    GPtrArray *offered; /* a reference */
    ComponentSet shown, chosen;
} ComponentForm;

ComponentForm model_component_form(const Model *model);
/* Whether the player has switched any. */
gboolean component_form_is_edited(const ComponentForm *form);
/* What the choice downloads, needs and frees. Sets whether the disk has room for it. */
char *model_component_costs(const Model *model, const ComponentForm *form, gboolean *fits);
/* The dialog's answer: closes it, saves the choice, and installs or updates as that needs. */
void model_choose_components(Model *model, const ComponentForm *form);
/* One of the two dialogs was closed with no answer, which for a language's components means no. */
void model_decline_components(Model *model);

/* Begins the first install, or asks which components it is to have. */
void model_install(Model *model);
/* Offers the components of a language that the player has just changed to. */
void model_offer_language(Model *model, const char *language);
void model_after_choosing_components(Model *model, Job *job);
