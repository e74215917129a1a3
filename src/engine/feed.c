#include "engine/feed.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "engine/feed_marks.h"
#include "engine/remote.h"
#include "fetch/documents.h"
#include "format/markdown.h"
#include "trust/offer.h"
#include "trust/trust.h"

#define RECORD_THREADS 6
#define CARD_LEAST_WIDTH 400
/* Pictures beyond this many bytes are fetched when somebody looks at them. */
#define OFFLINE_PICTURE_BYTES 10000000

static void feed_release_free(gpointer data)
{
    FeedRelease *release = data;
    g_free(release->version);
    g_free(release->notes);
    g_clear_pointer(&release->pictures, g_ptr_array_unref);
    g_free(release);
}

static void feed_news_free(gpointer data)
{
    FeedNews *news = data;
    g_free(news->title);
    g_free(news->body);
    g_free(news->link);
    g_free(news->mark);
    feed_picture_unref(news->image);
    g_clear_pointer(&news->pictures, g_ptr_array_unref);
    g_free(news);
}

void feed_free(Feed *feed)
{
    if (!feed)
        return;
    g_ptr_array_unref(feed->releases);
    g_ptr_array_unref(feed->news);
    g_free(feed->season.headline);
    g_free(feed->season.tagline);
    feed_picture_unref(feed->season.art);
    g_clear_pointer(&feed->to_cache, g_ptr_array_unref);
    g_free(feed);
}

static gboolean same_lists(const GPtrArray *one, const GPtrArray *other, GEqualFunc equal)
{
    guint count = one ? one->len : 0;
    gboolean same = count == (other ? other->len : 0);
    for (guint i = 0; same && i < count; i++)
        same = equal(one->pdata[i], other->pdata[i]);
    return same;
}

static gboolean same_news(gconstpointer a, gconstpointer b)
{
    const FeedNews *one = a, *other = b;
    return one->date == other->date && one->pinned == other->pinned &&
           g_str_equal(one->title, other->title) && g_str_equal(one->body, other->body) &&
           g_strcmp0(one->link, other->link) == 0 && g_strcmp0(one->mark, other->mark) == 0 &&
           feed_picture_equal(one->image, other->image) &&
           same_lists(one->pictures, other->pictures, feed_picture_equal);
}

static gboolean same_release(gconstpointer a, gconstpointer b)
{
    const FeedRelease *one = a, *other = b;
    return one->date == other->date && one->unsupported == other->unsupported &&
           one->withdrawn == other->withdrawn && g_str_equal(one->version, other->version) &&
           one->notes_lost == other->notes_lost && g_strcmp0(one->notes, other->notes) == 0 &&
           same_lists(one->pictures, other->pictures, feed_picture_equal);
}

gboolean feed_releases_equal(const Feed *one, const Feed *other)
{
    return same_lists(one->releases, other->releases, same_release);
}

gboolean feed_equal(const Feed *one, const Feed *other)
{
    return same_lists(one->news, other->news, same_news) && feed_releases_equal(one, other) &&
           g_strcmp0(one->season.headline, other->season.headline) == 0 &&
           g_strcmp0(one->season.tagline, other->season.tagline) == 0 &&
           feed_picture_equal(one->season.art, other->season.art);
}

FeedPicture *feed_card_picture(FeedPicture *image, const GPtrArray *pictures)
{
    for (guint i = 0; !image && pictures && i < pictures->len; i++) {
        FeedPicture *picture = pictures->pdata[i];
        if (picture->width >= MAX(CARD_LEAST_WIDTH, picture->height))
            image = picture;
    }
    return image;
}

/* The reading of one release's record, on a thread of its own. */
typedef struct {
    const ReleaseRef *release;
    FeedRelease *item;
    Record *record; /* NULL when it could not be read */
} NotesRequest;

typedef struct {
    Launcher *launcher;
    const ChannelFile *file;
    FeedCache *cache;
    const RepoSource *upstream; /* NULL when offline */
    const char *install_id, *language;
    gint64 now; /* the server's, so that no clock here brings anything out early */
    gboolean with_notes;
    Progress *progress;
    GArray *requests;   /* NotesRequest */
    gint link_lost;     /* the remaining records come from the cache or not at all */
    GHashTable *needed; /* Digest: the objects that the feed refers to, in any language */
} Reading;

static void need_blob(const Reading *reading, const Blob *blob)
{
    for (guint i = 0; i < blob->count; i++)
        g_hash_table_add(reading->needed, g_memdup2(&blob->parts[i].hash, sizeof(Digest)));
}

/* Gives those that the text shows in the reading's language, in its order. */
static GPtrArray *take_pictures(const Reading *reading, const Texts *texts, const Pictures *all)
{
    if (!pictures_count(all))
        return NULL;
    for (guint i = 0; i < all->len; i++)
        need_blob(reading, &((const Picture *)all->pdata[i])->object);
    const char *text = texts_get(texts, reading->language), *language = "";
    for (guint i = 0; i < texts_count(texts); i++)
        if (texts_text_at(texts, i) == text)
            language = texts_language_at(texts, i);
    GPtrArray *pictures = feed_pictures_new();
    g_autoptr(GPtrArray) blocks = markdown_parse(text);
    for (guint i = 0; i < blocks->len; i++) {
        const char *address = ((const MarkdownBlock *)blocks->pdata[i])->address;
        g_autofree char *name = address ? picture_name_in_text(language, address) : NULL;
        const Picture *picture = name ? pictures_find(all, name) : NULL;
        if (picture)
            g_ptr_array_add(pictures, feed_picture_new(reading->cache, picture, address));
    }
    return pictures;
}

/* What a rolled-back release announced is not in the game; what a fix has carried on is. */
static gboolean has_true_notes(const Reading *reading, const ReleaseRef *release)
{
    const ReleaseRef *offered = offer_for(reading->file, reading->install_id, reading->now).release;
    return !release->withdrawn ||
           (release->superseded && release_version_order(offered->version, release->version) > 0);
}

static void add_release(Feed *feed, const Reading *reading, const ReleaseRef *release,
                        gboolean current)
{
    FeedRelease *item = g_new0(FeedRelease, 1);
    item->version = g_strdup(release->version);
    item->date = release->date;
    item->current = current;
    item->withdrawn = release->withdrawn;
    item->unsupported = offer_is_unsupported(reading->file, reading->install_id, reading->now,
                                             &release->manifest, release->serial);
    if (reading->with_notes && feed->releases->len < FEED_LISTED_RELEASES &&
        has_true_notes(reading, release))
        g_array_append_vals(reading->requests, &(NotesRequest){release, item}, 1);
    g_ptr_array_add(feed->releases, item);
}

static gboolean read_record(gpointer user, gsize index, guint worker, GError **error)
{
    Reading *reading = user;
    NotesRequest *request = &g_array_index(reading->requests, NotesRequest, index);
    const RepoSource *upstream = g_atomic_int_get(&reading->link_lost) ? NULL : reading->upstream;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = feed_cache_read(reading->cache, upstream, &request->release->record,
                                              RECORD_MAX_SIZE, reading->progress, &cause);
    request->record = bytes ? repo_parse_record(bytes, request->release, NULL) : NULL;
    if (fail_is(cause, FAIL_NETWORK))
        g_atomic_int_set(&reading->link_lost, TRUE);
    return TRUE;
}

static gboolean add_notes(Reading *reading, GError **error)
{
    gboolean read = parallel_run(reading->requests->len, reading->upstream ? RECORD_THREADS : 1,
                                 read_record, reading, reading->progress, error);
    for (guint i = 0; i < reading->requests->len; i++) {
        const NotesRequest *request = &g_array_index(reading->requests, NotesRequest, i);
        g_autoptr(Record) record = request->record;
        need_blob(reading, &request->release->record);
        request->item->notes_lost = !record;
        if (!record)
            continue;
        request->item->notes = g_strdup(texts_get(record->notes, reading->language));
        request->item->pictures = take_pictures(reading, record->notes, record->pictures);
    }
    return read;
}

static FeedNews *new_news(const Reading *reading, const News *news)
{
    const char *title = texts_get(news->title, reading->language);
    const char *body = texts_get(news->body, reading->language);
    FeedNews *item = g_new0(FeedNews, 1);
    item->title = g_strdup(title ? title : "");
    item->body = g_strdup(body ? body : "");
    item->link = g_strdup(news->link);
    item->date = news->date;
    item->mark = feed_mark_of(news);
    item->unread = feed_mark_is_unread(reading->launcher, item->mark, reading->now);
    item->image =
        feed_picture_new(reading->cache, pictures_find(news->pictures, PICTURE_OF_CARD), NULL);
    item->pictures = take_pictures(reading, news->body, news->pictures);
    return item;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(const News *const *)a)->date, other = (*(const News *const *)b)->date;
    return COMPARE(other, one);
}

static void add_news(Feed *feed, const Reading *reading, History *history)
{
    g_ptr_array_sort(history->news, newest_first);
    const News *pinned = history_pinned_news(history, reading->now), *season = NULL;
    for (guint i = 0; i < history->news->len; i++) {
        const News *news = history->news->pdata[i];
        if (!news_is_out(news, reading->now)) {
            feed->next_news_in = news->date - reading->now;
            continue;
        }
        FeedNews *item = new_news(reading, news);
        item->pinned = news == pinned;
        g_ptr_array_insert(feed->news, item->pinned ? 0 : -1, item);
        if (!season && news_is_season(news))
            season = news;
    }
    if (season)
        feed->season = (FeedSeason){
            g_strdup(texts_get(season->headline, reading->language)),
            g_strdup(texts_get(season->tagline, reading->language)),
            feed_picture_new(reading->cache, pictures_find(season->pictures, PICTURE_OF_WINDOW),
                             NULL),
        };
}

static gboolean read_feed(Feed *feed, Reading *reading, GError **error)
{
    const ChannelFile *file = reading->file;
    g_autoptr(GBytes) bytes = feed_cache_read(reading->cache, reading->upstream, &file->history,
                                              HISTORY_MAX_SIZE, reading->progress, error);
    g_autoptr(History) history = bytes ? history_parse(bytes, error) : NULL;
    if (!history)
        return FALSE;
    need_blob(reading, &file->history);
    const ReleaseRef *offered = offer_for(file, reading->install_id, reading->now).release;
    add_release(feed, reading, offered, TRUE);
    for (guint i = 0; i < history->releases->len; i++) {
        const ReleaseRef *release = &g_array_index(history->releases, ReleaseRef, i);
        gboolean unreleased = file->next &&
                              next_release_start(file->next, reading->now) > reading->now &&
                              g_str_equal(release->version, file->next->release.version);
        if (!unreleased && !g_str_equal(release->version, offered->version))
            add_release(feed, reading, release, FALSE);
    }
    add_news(feed, reading, history);
    return add_notes(reading, error);
}

static void cache_picture(Feed *feed, FeedPicture *picture, gint64 *room)
{
    if (!picture || (*room -= (gint64)blob_size(&picture->object)) < 0)
        return;
    g_autoptr(GBytes) cached = feed_picture_read(picture);
    if (!cached)
        g_ptr_array_add(feed->to_cache, feed_picture_ref(picture));
}

static void cache_pictures(Feed *feed, const GPtrArray *pictures, gint64 *room)
{
    for (guint i = 0; pictures && i < pictures->len; i++)
        cache_picture(feed, pictures->pdata[i], room);
}

/* The season's art, and then the latest news and notes in turn. */
static void choose_offline_pictures(Feed *feed)
{
    gint64 room = OFFLINE_PICTURE_BYTES;
    feed->to_cache = feed_pictures_new();
    cache_picture(feed, feed->season.art, &room);
    for (guint i = 0; i < MAX(feed->news->len, feed->releases->len); i++) {
        if (i < feed->news->len) {
            const FeedNews *news = feed->news->pdata[i];
            cache_picture(feed, news->image, &room);
            cache_pictures(feed, news->pictures, &room);
        }
        if (i < feed->releases->len)
            cache_pictures(feed, ((const FeedRelease *)feed->releases->pdata[i])->pictures, &room);
    }
}

/* Offline, the file that the cached objects belong to, which may be older than the install's. */
static ChannelFile *cached_channel(const Remote *remote, const FeedCache *cache, gint64 *now)
{
    g_autoptr(GBytes) envelope = feed_cache_load_channel(cache, now);
    const ChannelQuery query = {remote->channel, system_platform(), remote->code};
    return envelope ? trust_channel(remote->root, envelope, &query, NULL) : NULL;
}

Feed *launcher_feed(Launcher *launcher, FeedDepth depth, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        return NULL;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    g_autoptr(Remote) remote = remote_for(launcher, install, selection, selection->channel);
    gboolean online = depth != FEED_CACHED;
    if (online && !(remote_check(remote, progress, error) && remote_keep(remote, install, error)))
        return NULL;

    g_autoptr(FeedCache) cache = feed_cache_new(launcher, remote->channel, remote->code);
    gint64 now = remote->now;
    g_autoptr(ChannelFile) cached = online ? NULL : cached_channel(remote, cache, &now);
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(NotesRequest));
    g_autoptr(GHashTable) needed = g_hash_table_new_full(digest_hash, digest_equal, g_free, NULL);
    Reading reading = {
        .launcher = launcher,
        .file = online ? remote->file : cached,
        .cache = cache,
        .upstream = online ? &remote->stored : NULL,
        .install_id = install_id(install),
        .language = launcher_language(launcher),
        .now = now,
        .with_notes = depth != FEED_VERSIONS,
        .progress = progress,
        .requests = requests,
        .needed = needed,
    };
    g_autoptr(Feed) feed = g_new0(Feed, 1);
    feed->releases = g_ptr_array_new_with_free_func(feed_release_free);
    feed->news = g_ptr_array_new_with_free_func(feed_news_free);
    if (reading.file && !read_feed(feed, &reading, online ? error : NULL) && online)
        return NULL;
    if (!progress_check(progress, error))
        return NULL;
    if (online)
        feed_cache_save_channel(cache, remote->channel_envelope, now);
    if (depth == FEED_NOTES && !reading.link_lost) {
        feed_cache_keep_only(cache, needed);
        feed_marks_forget_old(launcher, now);
    }
    if (depth == FEED_NOTES && !launcher_setting_is_on(launcher, SETTING_METERED))
        choose_offline_pictures(feed);
    return g_steal_pointer(&feed);
}
