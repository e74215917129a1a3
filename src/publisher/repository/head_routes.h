/* Keeps a channel head's route map true to its history. */
#pragma once

#include "publisher/repository/channel_head.h"

/*
 * Stores the map of a loaded channel head, and names it in the file. Only records that the last map
 * does not know are read. A channel needs none with two releases, or while its live one has no
 * patches.
 */
MUST_CHECK gboolean head_routes_store(ChannelHead *head, Progress *progress, GError **error);
