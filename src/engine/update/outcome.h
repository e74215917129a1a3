/* What an update did, or in a dry run would do. */
#pragma once

#include <glib.h>

typedef enum {
    ROUTE_NONE,  /* nothing to do */
    ROUTE_LOCAL, /* all of it is already on this disk */
    ROUTE_PATCH,
    ROUTE_CHUNKS,
} Route;

typedef struct {
    char *channel;
    char *version;      /* the target */
    char *from;         /* what was installed before, or NULL */
    gboolean needed;    /* the folder was not the target already */
    gboolean committed; /* and now it is */
    gboolean pinned;
    Route route;
    guint files;           /* that had to be made */
    guint wrong_files;     /* the same, but for a right executable, which is only copied */
    guint64 size;          /* of the whole build */
    guint64 download_size; /* as planned; the most that it takes, where chunks are the route */
    guint64 space_needed, space_free;
    GStrv changed; /* shipped files that the player has changed, and that stay as they are */
    GPtrArray *components; /* the target's ComponentState; may be NULL */

    /* A release that is scheduled for this install; NULL for none. */
    char *next_version;
    gint64 next_start;    /* Unix time */
    gboolean next_ready;  /* it is downloaded */
    gboolean next_locked; /* it starts only when the studio publishes its key */
    gboolean next_late;   /* and its time has passed */
} Outcome;

void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)
