/* Every state of the window, each reached by the steps that lead to it in real use. */
#pragma once

#include "gui/model/model.h"

typedef struct {
    const char *name;
    void (*reach)(Model *model);
    const char *action; /* activated afterwards at the focus, as in "win.page::notes"; or NULL */
    Dialog dialog;      /* opened before that */
    const char *link;   /* the English label of a button to press last; or NULL */
} Scene;

/* Ends with a zeroed entry. */
extern const Scene scenes[];

const char *in_language(const char *english, const char *russian);
