/*
 * What a channel tells launchers beside its releases. Each function edits `heads`, which
 * catalog_select gave, and leaves the commit to the caller.
 */
#pragma once

#include "publisher/repository/repository.h"

/* A NULL text takes the notice down. An `until` of 0 is for good. */
MUST_CHECK gboolean channel_edit_set_notice(const GPtrArray *heads, const Texts *text, gint64 until,
                                            gint64 now, GError **error);
/* An `end` of 0 calls it off. */
MUST_CHECK gboolean channel_edit_set_maintenance(const GPtrArray *heads, gint64 start, gint64 end,
                                                 gint64 now, GError **error);

/*
 * An id for an item that was given none; `at` is its time as it was typed, or NULL. The same text
 * for the same occasion keeps its id, so a rerun adds nothing.
 */
char *channel_edit_name_news(const Repository *repository, const GPtrArray *heads, const News *news,
                             const char *at, GError **error);
/*
 * Copies the item, and stores its pictures. One with the same id is replaced, and keeps its place,
 * and its date unless the new one is scheduled. An item for the start of a locked release, or
 * later, is locked with it.
 */
MUST_CHECK gboolean channel_edit_add_news(Repository *repository, const GPtrArray *heads,
                                          const News *news, GError **error);
/* Moves the pin to an item, or takes it off. A NULL id takes it off whichever item is out. */
MUST_CHECK gboolean channel_edit_pin_news(Repository *repository, const GPtrArray *heads,
                                          const char *id, gboolean pinned, GError **error);
MUST_CHECK gboolean channel_edit_remove_news(Repository *repository, const GPtrArray *heads,
                                             const char *id, GError **error);
/* Publishes the news of the head's open lock, whose release now starts at `start`. */
MUST_CHECK gboolean channel_edit_release_news(const Repository *repository, ChannelHead *head,
                                              gint64 start, GError **error);

/* Replaces those settings that `given` has, after dropping them all if `clear`. */
MUST_CHECK gboolean channel_edit_set_settings(const GPtrArray *heads, const ChannelSettings *given,
                                              gboolean clear, GError **error);
void channel_edit_renew(const GPtrArray *heads, gint64 expires);
