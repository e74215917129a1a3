/*
 * A channel's retained releases and its news. Which releases are unsupported follows from their
 * serials and the channel file: see trust/offer.h.
 */
#pragma once

#include "format/pictures.h"
#include "format/release_ref.h"

#define HISTORY_MAX_SIZE (16u << 20)
#define HISTORY_MAX_RELEASES 10000
#define HISTORY_MAX_NEWS 1000
#define HISTORY_MAX_RETIRED 10000

typedef struct {
    char *id; /* the publisher's handle on it; or NULL */
    gint64 date;
    Texts *title, *body; /* the body is Markdown */
    char *link;          /* http(s); or NULL */
    gboolean scheduled;  /* not shown before its date */
    gboolean pinned;     /* the latest such item stands first */
    Pictures *pictures;
    Texts *headline, *tagline;
} News;

/* What is left of a pruned release, so that its version's name stays taken. */
typedef struct {
    char *version;
    Digest manifest; /* zeroed for a release that was never unlocked */
} RetiredName;

typedef struct {
    GArray *retired;  /* RetiredName, oldest first */
    GArray *releases; /* ReleaseRef, newest first; removing one clears it */
    GPtrArray *news;  /* News, newest first; removing one frees it */
} History;

static inline gboolean news_is_out(const News *news, gint64 now)
{
    return !news->scheduled || news->date <= now;
}

/* The latest such item that is out dresses the window. */
static inline gboolean news_is_season(const News *news)
{
    return news->headline || news->tagline || pictures_find(news->pictures, PICTURE_OF_WINDOW);
}

History *history_new(void);
/* Puts a copy first, in place of any release of the same version. */
void history_add(History *history, const ReleaseRef *release);
const ReleaseRef *history_find(const History *history, const char *version);
/* Remembers the name, unless it is there already. Past the limit, the oldest is forgotten. */
void history_retire(History *history, const ReleaseRef *release);
/* Puts a copy first, or in the place of the item that has its id, and gives the copy. */
News *history_put_news(History *history, const News *news);
/* NULL when no item has this id. */
News *history_find_news(const History *history, const char *id);
/* Of the pinned items whose time has come, the latest; or NULL. */
const News *history_pinned_news(const History *history, gint64 now);

History *history_parse(GBytes *bytes, GError **error);
/* Whether launchers would take these bytes, which the limits above decide. */
MUST_CHECK gboolean history_is_readable(GBytes *bytes, GError **error);
GBytes *history_write(const History *history);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
