#include "engine/feed_picture.h"

#include "base/parallel.h"
#include "engine/remote.h"

FeedPicture *feed_picture_new(FeedCache *cache, const Picture *picture, const char *address)
{
    if (!picture)
        return NULL;
    FeedPicture *made = g_atomic_rc_box_new(FeedPicture);
    *made = (FeedPicture){g_strdup(address), (int)picture->width, (int)picture->height,
                          blob_copy(&picture->object), feed_cache_ref(cache)};
    return made;
}

FeedPicture *feed_picture_ref(FeedPicture *picture)
{
    return picture ? g_atomic_rc_box_acquire(picture) : NULL;
}

static void feed_picture_clear(gpointer data)
{
    FeedPicture *picture = data;
    g_free(picture->address);
    blob_clear(&picture->object);
    feed_cache_unref(picture->cache);
}

void feed_picture_unref(FeedPicture *picture)
{
    if (picture)
        g_atomic_rc_box_release_full(picture, feed_picture_clear);
}

GPtrArray *feed_pictures_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)feed_picture_unref);
}

gboolean feed_picture_equal(gconstpointer one, gconstpointer other)
{
    const FeedPicture *a = one, *b = other;
    return a && b ? blob_equal(&a->object, &b->object) : a == b;
}

guint feed_picture_hash(gconstpointer picture)
{
    return digest_hash(&((const FeedPicture *)picture)->object.parts->hash);
}

GBytes *feed_picture_read(const FeedPicture *picture)
{
    return feed_cache_read(picture->cache, NULL, &picture->object, PICTURE_MAX_SIZE, NULL, NULL);
}

typedef struct {
    const FeedPicture *picture;
    const Remote *remote;
    Progress *progress;
    GError *failure;
} PictureFetch;

static gboolean fetch_one(gpointer fetches, gsize index, guint worker, GError **error)
{
    PictureFetch *fetch = (PictureFetch *)fetches + index;
    g_autoptr(GBytes) bytes =
        feed_cache_read(fetch->picture->cache, &fetch->remote->stored, &fetch->picture->object,
                        PICTURE_MAX_SIZE, fetch->progress, &fetch->failure);
    return TRUE;
}

gboolean launcher_fetch_pictures(Launcher *launcher, const GPtrArray *pictures, Progress *progress,
                                 GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        return FALSE;
    const FeedCache *cache = ((const FeedPicture *)pictures->pdata[0])->cache;
    g_autoptr(Remote) remote =
        remote_new(launcher, install, feed_cache_channel(cache), feed_cache_code(cache));
    g_autofree PictureFetch *fetches = g_new(PictureFetch, pictures->len);
    for (guint i = 0; i < pictures->len; i++)
        fetches[i] = (PictureFetch){pictures->pdata[i], remote, progress};
    gboolean done = parallel_run(pictures->len, pictures->len, fetch_one, fetches, progress, error);
    for (guint i = 0; i < pictures->len; i++) {
        done = done && (!fetches[i].failure || fail_with(error, &fetches[i].failure));
        g_clear_error(&fetches[i].failure);
    }
    return done;
}
