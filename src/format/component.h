/* A component: a named set of a build's files that a player may leave out. */
#pragma once

#include "base/fail.h"
#include "base/wire.h"
#include "format/texts.h"

#define MAX_COMPONENTS 64
/* In a patch's `uses`: its spaces are in groups, as layout.h describes. */
#define PATCH_USES_COMPONENTS "components"

/* Bit N stands for component N of one manifest. For a file or content, 0 is the base game. */
typedef guint64 ComponentSet;

typedef struct {
    const char *name;     /* a valid NAME_KEY */
    Texts *title;         /* what players read; may be NULL */
    const char *language; /* players of this language get it unasked; "" for none */
    gboolean by_default;  /* all players get it unasked */
} Component;

static inline ComponentSet component_bit(guint index)
{
    return (ComponentSet)1 << index;
}

/* Who needs what lies in both: any player, if one of the two is the base game. */
static inline ComponentSet components_join(ComponentSet a, ComponentSet b)
{
    return a && b ? a | b : 0;
}

/* Whether a player who leaves out `omitted` needs what lies in `set`. */
static inline gboolean components_are_needed(ComponentSet set, ComponentSet omitted)
{
    return !set || (set & ~omitted);
}

/* The index of the set's one component; -1 when it has none or several. */
static inline int components_sole(ComponentSet set)
{
    return set && !(set & (set - 1)) ? __builtin_ctzll(set) : -1;
}

/* Its name, where it has no title. */
const char *component_title(const Component *component, const char *language);

/* A list of Component, which frees their titles. */
GArray *component_list_new(void);
/* Appends to `list`; the strings point into what `in` reads. FALSE for a malformed list. */
MUST_CHECK gboolean component_list_read(Wire *in, GArray *list);
void component_list_put(GByteArray *out, const GArray *list);
