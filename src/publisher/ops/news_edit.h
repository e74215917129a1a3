/* Edits of a channel's news. As in channel_edit.h, the commit is left to the caller. */
#pragma once

#include "publisher/repository/repository.h"

/*
 * An id for an item that was given none; `at` is its time as it was typed, or NULL. The same text
 * for the same occasion keeps its id, so a rerun adds nothing.
 */
char *news_edit_name(const Repository *repository, const GPtrArray *heads, const News *news,
                     const char *at, GError **error);
/*
 * Copies the item, and stores its pictures. One with the same id is replaced, and keeps its place,
 * and its date unless the new one is scheduled. An item for the start of a locked release, or
 * later, is locked with it.
 */
MUST_CHECK gboolean news_edit_add(Repository *repository, const GPtrArray *heads, const News *news,
                                  GError **error);
/* Moves the pin to an item, or takes it off. A NULL id takes it off whichever item is out. */
MUST_CHECK gboolean news_edit_pin(Repository *repository, const GPtrArray *heads, const char *id,
                                  gboolean pinned, GError **error);
MUST_CHECK gboolean news_edit_remove(Repository *repository, const GPtrArray *heads, const char *id,
                                     GError **error);
/* Publishes the news of the head's open lock, whose release now starts at `start`. */
MUST_CHECK gboolean news_edit_release(const Repository *repository, ChannelHead *head, gint64 start,
                                      GError **error);
