/* The table of tree changes that both the commit and its recovery are held to. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *old;    /* NULL for a first install */
    const char *player; /* what the player then does to the folder */
    const char *target;
    const char *result;    /* NULL when it is just the target */
    const char *displaced; /* a text that must be in a displaced file; NULL when nothing is */
    guint downloads;
} Change;

extern const Change changes[];
extern const gsize change_count;

/* Skips the running test, and gives TRUE, when the system cannot hold the change's trees. */
gboolean change_is_skipped(const Change *change);
