/* What a repository tells launchers beside its releases, in words and as JSON; see describe.h. */
#pragma once

#include "release/lane.h"
#include "term/call.h"

void describe_notice(Call *call, const Lane *lane, gint64 now, json_t *object);
void describe_news(Call *call, const Lane *lane, json_t *object);
void describe_settings(Call *call, const ChannelSettings *settings, json_t *object);
/* Sets keys of the result itself. */
void describe_root(Call *call, const Root *root);
