/* The studio's texts: news, notes and the notice. */
#pragma once

#include "gui/model/model.h"

/* Fetches the feed and the notice in the current language. */
void model_fetch_texts_again(Model *model);
void model_after_feed(Model *model, Job *job);
void model_after_notice(Model *model, Job *job);

gboolean model_is_unread(const Model *model, const FeedNews *news);
guint model_count_unread(const Model *model);
/* NULL is every item. */
void model_mark_read(Model *model, const FeedNews *news);

/* Fetches a picture that is on show, ahead of others. One that failed waits for the next check. */
void model_want_picture(Model *model, FeedPicture *picture);
void model_after_pictures(Model *model, Job *job);
