/* A channel's versions, notes and news, in the current language. All text is untrusted Markdown. */
#pragma once

#include "engine/feed_picture.h"

/* The latest releases, which have their notes and which the window lists. */
#define FEED_LISTED_RELEASES 50

typedef struct {
    char *version;
    gint64 date; /* Unix time */
    gboolean current, unsupported;
    gboolean notes_lost; /* its record, which would have them, could not be read */
    gboolean withdrawn;  /* it was rolled back, or its rollout was ended */
    char *notes;         /* NULL when it has none, they were not fetched, or it was taken back */
    GPtrArray *pictures; /* FeedPicture, of the notes; may be NULL */
} FeedRelease;

typedef struct {
    char *title, *body;
    char *link; /* http(s), or NULL */
    gint64 date;
    char *mark; /* see engine/feed_marks.h */
    gboolean pinned, unread;
    FeedPicture *image;  /* may be NULL */
    GPtrArray *pictures; /* FeedPicture, of the body; may be NULL */
} FeedNews;

/* What takes the place of the profile's look. Each may be NULL. */
typedef struct {
    char *headline, *tagline; /* plain text */
    FeedPicture *art;
} FeedSeason;

typedef struct {
    GPtrArray *releases; /* FeedRelease, newest first; only those that this install may take */
    GPtrArray *news;     /* FeedNews: the pinned one, then newest first */
    FeedSeason season;
    gint64 next_news_in; /* seconds until a scheduled item comes out; 0 for none */
    GPtrArray *to_cache; /* FeedPicture: those to fetch for offline use, in order; may be NULL */
} Feed;

typedef enum {
    FEED_CACHED,   /* no network, and as of the last fetch; empty when there was none */
    FEED_VERSIONS, /* fetches the list and the news */
    FEED_NOTES,    /* and the notes of the listed releases */
} FeedDepth;

/* Takes no lock, so it can run beside an update. It fetches no picture. */
Feed *launcher_feed(Launcher *launcher, FeedDepth depth, Progress *progress, GError **error);
/* Whether both would look the same to someone who has read the same news. */
gboolean feed_equal(const Feed *one, const Feed *other);
gboolean feed_releases_equal(const Feed *one, const Feed *other);
void feed_free(Feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

/* A card's picture: `image`, or else the first wide picture of the text. Any may be NULL. */
FeedPicture *feed_card_picture(FeedPicture *image, const GPtrArray *pictures);
