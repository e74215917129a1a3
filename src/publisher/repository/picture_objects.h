/* The objects of pictures. A document's pictures always lie in that document's object store. */
#pragma once

#include "format/history.h"
#include "publisher/repository/object_store.h"

/*
 * Stores those that are new, copies the others out of `from`, and points them all at their objects
 * in `to`. `from` may be `to`, or NULL when all are new.
 */
MUST_CHECK gboolean picture_objects_store(Pictures *pictures, const ObjectStore *from,
                                          ObjectStore *to, Progress *progress, GError **error);
/* The same for those of every news item. */
MUST_CHECK gboolean picture_objects_move_news(const History *history, const ObjectStore *from,
                                              ObjectStore *to, Progress *progress, GError **error);
