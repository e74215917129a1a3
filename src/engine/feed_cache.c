#include "engine/feed_cache.h"

#include "engine/launcher_private.h"
#include "fetch/decrypt.h"
#include "fetch/documents.h"
#include "platform/fs.h"
#include "trust/access.h"
#include "trust/trust.h"

#include <string.h>

#define ENVELOPE_NAME "channel"
#define TIME_NAME "time"
#define TIME_MAX_SIZE 32

struct FeedCache {
    char *folder, *channel, *code;
    Secret *secret;
};

FeedCache *feed_cache_new(const Launcher *launcher, const char *channel, const char *code)
{
    g_autofree char *name = g_strconcat("feed-", channel, NULL);
    FeedCache *cache = g_atomic_rc_box_new(FeedCache);
    *cache = (FeedCache){launcher_user_path(launcher, USER_FOLDER_CACHE, name), g_strdup(channel),
                         g_strdup(code), access_secret(code)};
    return cache;
}

FeedCache *feed_cache_ref(FeedCache *cache)
{
    return g_atomic_rc_box_acquire(cache);
}

static void feed_cache_clear(gpointer data)
{
    FeedCache *cache = data;
    g_free(cache->folder);
    g_free(cache->channel);
    g_free(cache->code);
    g_free(cache->secret);
}

void feed_cache_unref(FeedCache *cache)
{
    if (cache)
        g_atomic_rc_box_release_full(cache, feed_cache_clear);
}

const char *feed_cache_channel(const FeedCache *cache)
{
    return cache->channel;
}

const char *feed_cache_code(const FeedCache *cache)
{
    return cache->code;
}

static GBytes *load(const FeedCache *cache, const char *name, gsize limit)
{
    g_autofree char *path = g_build_filename(cache->folder, name, NULL);
    return fs_read_all(path, limit, NULL);
}

static void save(const FeedCache *cache, const char *name, const void *data, gsize size)
{
    g_autofree char *path = g_build_filename(cache->folder, name, NULL);
    if (!fs_save_private(path, data, size, FALSE, NULL))
        g_info("the news were not cached");
}

typedef struct {
    const FeedCache *cache;
    const RepoSource *upstream;
    const Piece *piece;
    SourceDeliver deliver;
    gpointer user;
} CacheReading;

static gboolean save_and_deliver(gpointer user, guint index, const guint8 *data, GError **error)
{
    const CacheReading *reading = user;
    save(reading->cache, digest_hex(&reading->piece->hash).text, data, reading->piece->size);
    return reading->deliver(reading->user, index, data, error);
}

static gboolean fetch_cached(gpointer self, const char *path, const Piece *pieces, guint count,
                             SourceDeliver deliver, gpointer user, Progress *progress,
                             GError **error)
{
    const FeedCache *cache = ((const CacheReading *)self)->cache;
    const RepoSource *upstream = ((const CacheReading *)self)->upstream;
    g_assert(count == 1); /* a blob is read a whole object at a time */
    g_autoptr(GBytes) bytes = load(cache, digest_hex(&pieces->hash).text, pieces->size);
    if (bytes && g_bytes_get_size(bytes) == pieces->size) {
        Digest hash = digest_of_bytes(bytes);
        if (digest_equal(&hash, &pieces->hash))
            return deliver(user, 0, g_bytes_get_data(bytes, NULL), error);
    }
    if (!upstream)
        return fail(error, FAIL_MISSING, "not cached");
    return upstream->fetch(upstream->self, path, pieces, count, save_and_deliver,
                           &(CacheReading){cache, upstream, pieces, deliver, user}, progress,
                           error);
}

GBytes *feed_cache_read(const FeedCache *cache, const RepoSource *upstream, const Blob *blob,
                        gsize limit, Progress *progress, GError **error)
{
    CacheReading reading = {cache, upstream};
    const RepoSource stored = {fetch_cached, &reading};
    g_autoptr(Decryptor) decryptor = decryptor_new(&stored, cache->secret);
    return repo_read_blob(decryptor_source(decryptor), blob, limit, progress, error);
}

GBytes *feed_cache_load_channel(const FeedCache *cache, gint64 *now)
{
    g_autoptr(GBytes) time = load(cache, TIME_NAME, TIME_MAX_SIZE);
    *now = time ? g_ascii_strtoll(g_bytes_get_data(time, NULL), NULL, 10) : 0;
    return load(cache, ENVELOPE_NAME, ENVELOPE_MAX_SIZE);
}

void feed_cache_save_channel(const FeedCache *cache, GBytes *envelope, gint64 now)
{
    g_autofree char *time = g_strdup_printf("%" G_GINT64_FORMAT "\n", now);
    save(cache, ENVELOPE_NAME, g_bytes_get_data(envelope, NULL), g_bytes_get_size(envelope));
    save(cache, TIME_NAME, time, strlen(time));
}

void feed_cache_keep_only(const FeedCache *cache, GHashTable *objects)
{
    g_auto(GStrv) names = fs_list(cache->folder, NULL);
    for (GStrv name = names; name && *name; name++) {
        Digest object;
        gboolean needed = digest_parse(*name, &object)
                              ? g_hash_table_contains(objects, &object)
                              : g_str_equal(*name, ENVELOPE_NAME) || g_str_equal(*name, TIME_NAME);
        g_autofree char *path = g_build_filename(cache->folder, *name, NULL);
        if (!needed && !fs_remove(path, NULL))
            return;
    }
}
