/*
 * Which news the user has read: an empty file for each item, so that no two writers can clash.
 * An item older than FEED_UNREAD_DAYS counts as read, and needs no file.
 */
#pragma once

#include "engine/launcher.h"
#include "format/history.h"

#define FEED_UNREAD_DAYS 30

/* It stays the same when the item is corrected, and tells nothing of a private channel's item. */
char *feed_mark_of(const News *news);
gboolean feed_mark_is_unread(const Launcher *launcher, const char *mark, gint64 now);
void feed_marks_forget_old(const Launcher *launcher, gint64 now);
MUST_CHECK gboolean launcher_mark_news_read(Launcher *launcher, GStrv marks, GError **error);
