#include "gui/model/feed_state.h"

#include "engine/feed_picture.h"

void feed_state_init(FeedState *state)
{
    state->read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    state->wanted = feed_pictures_new();
    state->tried = g_hash_table_new_full(feed_picture_hash, feed_picture_equal,
                                         (GDestroyNotify)feed_picture_unref, NULL);
}

void feed_state_clear(FeedState *state)
{
    g_hash_table_unref(state->read);
    g_ptr_array_unref(state->wanted);
    g_hash_table_unref(state->tried);
}
