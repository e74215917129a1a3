/*
 * What a channel tells launchers beside its releases and news. Each function edits `heads`, which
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

/* Replaces those settings that `given` has, after dropping them all if `clear`. */
MUST_CHECK gboolean channel_edit_set_settings(const GPtrArray *heads, const ChannelSettings *given,
                                              gboolean clear, GError **error);
void channel_edit_renew(const GPtrArray *heads, gint64 expires);
