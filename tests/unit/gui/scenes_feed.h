/* The scenes' news and notes, in the current language, with the pictures of resources/news/. */
#pragma once

#include "gui/model/model.h"

/* Answers the model's first look at the news. The pictures go into the launcher's cache. */
void scenes_give_feed(Model *model, Launcher *launcher);
void scenes_begin_season(Feed *feed);
/* The fourth item has every kind of block, and the fifth a picture that is not cached. */
void scenes_add_older_news(Feed *feed);
