/*
 * The files that commits took out of the game, each under the hash of its bytes. They make a
 * rollback or a switch back free. The store is a cache: losing any of it costs only a download.
 */
#pragma once

#include "install/install.h"

/*
 * For after a commit. Keeps what the release that was left last needs, and then as many earlier
 * releases and edited files as fit into `budget` bytes. Needs the lock.
 */
MUST_CHECK gboolean store_trim(Install *install, guint64 budget, GError **error);
/*
 * For a disk that is short of room: drops files that `target` has no use for, the oldest first,
 * until `bytes` are freed. Drops nothing, and gives FALSE, when even all of them would not do.
 */
gboolean store_give_room(Install *install, const Manifest *target, guint64 bytes);
/* The bytes that it holds. */
guint64 store_size(const Install *install);
