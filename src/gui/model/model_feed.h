/* The studio's texts: news, notes and the notice. */
#pragma once

#include "gui/model/model.h"

/* Fetches the feed and the notice in the current language. */
void model_fetch_texts_again(Model *model);
void model_after_feed(Model *model, Job *job);
void model_after_notice(Model *model, Job *job);
