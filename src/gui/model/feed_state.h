/* What the model keeps about the feed, from one to the next. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean known;        /* the cache has answered, so the window's look is settled */
    gint64 due;            /* when a scheduled item comes out; 0 for none */
    GHashTable *read;      /* the marks of the news that were read in this window */
    GPtrArray *wanted;     /* FeedPicture: those to fetch, in order */
    GHashTable *tried;     /* FeedPicture: those that a job has had since the last check */
    guint pictures_serial; /* grows when a picture that was missing may be there */
    guint releases_serial; /* grows when the releases or their notes change */
} FeedState;

void feed_state_init(FeedState *state);
void feed_state_clear(FeedState *state);
