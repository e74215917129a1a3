#include "publisher/ops/news_edit.h"

#include "base/units.h"
#include "publisher/make/lock.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/picture_objects.h"

#include <string.h>

#define NEWS_ID_LENGTH 8
#define HEADLINE_MAX_CHARACTERS 70
#define TAGLINE_MAX_CHARACTERS 120
/* Times this near are meant as one, as with “+10d” typed for a release and then for its news. */
#define NEWS_SLACK_SECONDS 600

/* Borrows the news of all the heads. The first `plain` of them are not locked. */
static GPtrArray *gather_news(const Repository *repository, const GPtrArray *heads, guint *plain,
                              GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < heads->len; i++)
        g_ptr_array_extend(all, ((ChannelHead *)heads->pdata[i])->history->news, NULL, NULL);
    *plain = all->len;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        if (!channel_head_is_locked(head))
            continue;
        if (!locks_open(repository, head, error))
            return NULL;
        g_ptr_array_extend(all, head->locked->papers->news, NULL, NULL);
    }
    return g_steal_pointer(&all);
}

static gboolean has_id(gconstpointer news, gconstpointer id)
{
    return g_strcmp0(((const News *)news)->id, id) == 0;
}

static char *checksum_of_news(const News *news, const char *at)
{
    g_autoptr(json_t) content = fields_new();
    field_put_texts(content, "title", news->title);
    field_put_texts(content, "body", news->body);
    field_put_text(content, "link", news->link);
    field_put_text(content, "at", at);
    g_autoptr(GBytes) bytes = fields_write(content);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

static gboolean have_same_text(const News *one, const News *other)
{
    g_autofree char *checksum = checksum_of_news(one, NULL);
    g_autofree char *others = checksum_of_news(other, NULL);
    return g_str_equal(checksum, others);
}

/*
 * A relative time drifts from run to run. Until half of the wait has passed, the same command is a
 * rerun; later, as in a weekly job, it is the next occasion. A locked item may have no date.
 */
static gboolean is_rerun(const News *news, const News *earlier, gint64 now)
{
    return !earlier->date ||
           news->date - earlier->date <= MAX(NEWS_SLACK_SECONDS, (news->date - now) / 2);
}

char *news_edit_name(const Repository *repository, const GPtrArray *heads, const News *news,
                     const char *at, GError **error)
{
    guint plain = 0;
    g_autoptr(GPtrArray) all = gather_news(repository, heads, &plain, error);
    if (!all)
        return NULL;
    gint64 now = repository_now(repository);
    g_autofree char *stem = checksum_of_news(news, at);
    stem[NEWS_ID_LENGTH] = '\0';
    for (guint i = 0; i < all->len; i++) {
        const News *other = all->pdata[i];
        if (!other->id || !have_same_text(news, other))
            continue;
        /* A correction that lacks --at must not publish a locked text. */
        if (at ? other->date == news->date ||
                     (g_str_has_prefix(other->id, stem) && is_rerun(news, other, now))
               : news_is_out(other, now) || i >= plain)
            return g_strdup(other->id);
    }
    char *id = g_strdup(stem);
    for (guint number = 2; g_ptr_array_find_with_equal_func(all, id, has_id, NULL); number++) {
        g_free(id);
        id = g_strdup_printf("%s-%u", stem, number);
    }
    return id;
}

static gboolean take_out(History *history, const char *id)
{
    News *news = history_find_news(history, id);
    return news && g_ptr_array_remove(history->news, news);
}

/* A scheduled item keeps its pin, which takes effect at its time. */
static void unpin(History *history)
{
    for (guint i = 0; i < history->news->len; i++) {
        News *news = history->news->pdata[i];
        news->pinned &= news->scheduled;
    }
}

static gboolean put_news(const Repository *repository, History *history, const News *news,
                         const ObjectStore *from, ObjectStore *to, GError **error)
{
    if (news->pinned && !news->scheduled)
        unpin(history);
    return picture_objects_store(history_put_news(history, news)->pictures, from, to,
                                 repository_progress(repository), error);
}

static gboolean add_plainly(const Repository *repository, ChannelHead *head, News news,
                            GError **error)
{
    const News *same = history_find_news(head->history, news.id);
    if (same && !news.scheduled)
        news.date = same->date;
    news.scheduled = news.date > repository_now(repository);
    if (news.scheduled)
        progress_notice(repository_progress(repository), "news-readable",
                        _("Launchers for %s show it from %s, but anyone can read it on the server "
                          "now. Only news for the start of an encrypted release, or later, are "
                          "secret."),
                        head->platform, units_moment(news.date).text);
    return put_news(repository, head->history, &news, NULL, head->store, error);
}

/* A locked item with no date comes out with its release, wherever that is moved. */
static gboolean add_to_head(Repository *repository, ChannelHead *head, News news, GError **error)
{
    LockedStore *locked = channel_head_is_locked(head) ? locks_open(repository, head, error) : NULL;
    if (channel_head_is_locked(head) && !locked)
        return FALSE;
    const News *same = locked ? history_find_news(locked->papers, news.id) : NULL;
    gint64 start = locked ? head->file->next->start : 0;
    if (same && !news.scheduled) {
        news.date = same->date;
    } else if (locked && news.scheduled && news.date >= start - NEWS_SLACK_SECONDS &&
               news.date > MIN(start - 1, repository_now(repository))) {
        news.date = news.date > start + NEWS_SLACK_SECONDS ? news.date : 0;
    } else {
        return add_plainly(repository, head, news, error) &&
               (!same || !take_out(locked->papers, news.id) || lock_store(repository, head, error));
    }
    news.scheduled = TRUE;
    take_out(head->history, news.id);
    return put_news(repository, locked->papers, &news, NULL, locked->view, error) &&
           lock_store(repository, head, error);
}

static gboolean check_length(const Texts *texts, const char *option, int limit, GError **error)
{
    for (guint i = 0; i < texts_count(texts); i++)
        if (g_utf8_strlen(texts_text_at(texts, i), -1) > limit)
            return fail(error, FAIL_USAGE,
                        _("The window has no room for this --%s (the limit in characters is %d). "
                          "Shorten it."),
                        option, limit);
    return TRUE;
}

gboolean news_edit_add(Repository *repository, const GPtrArray *heads, const News *news,
                       GError **error)
{
    if (news->link && strpbrk(news->link, " \t\r\n"))
        return fail(error, FAIL_USAGE,
                    _("The link “%s” has a space in it. Remove it, or write it as %%20."),
                    news->link);
    if (news->link && !url_is_web(news->link))
        return fail(error, FAIL_USAGE,
                    _("Launchers will not open “%s”. Give a link that starts with https://."),
                    news->link);
    if (!check_length(news->headline, "headline", HEADLINE_MAX_CHARACTERS, error) ||
        !check_length(news->tagline, "tagline", TAGLINE_MAX_CHARACTERS, error))
        return FALSE;
    guint plain = 0;
    g_autoptr(GPtrArray) all = gather_news(repository, heads, &plain, error);
    if (!all)
        return FALSE;
    if (g_ptr_array_find_with_equal_func(all, news->id, has_id, NULL))
        progress_notice(repository_progress(repository), "news-replaced",
                        _("This replaces the news item “%s”. A separate item needs an --id of its "
                          "own."),
                        news->id);
    for (guint i = 0; i < heads->len; i++)
        if (!add_to_head(repository, heads->pdata[i], *news, error))
            return FALSE;
    return TRUE;
}

gboolean news_edit_release(const Repository *repository, ChannelHead *head, gint64 start,
                           GError **error)
{
    const History *papers = head->locked->papers;
    for (guint i = papers->news->len; i > 0; i--) {
        News news = *(const News *)papers->news->pdata[i - 1];
        news.date = MAX(news.date, start);
        news.scheduled = news.date > repository_now(repository);
        if (!put_news(repository, head->history, &news, head->locked->view, head->store, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean fail_no_news(const char *id, GError **error)
{
    return fail(error, FAIL_USAGE,
                _("The channel has no news “%s”. “outrider-publish status” lists its news."), id);
}

gboolean news_edit_pin(Repository *repository, const GPtrArray *heads, const char *id,
                       gboolean pinned, GError **error)
{
    gboolean found = FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        News *news = history_find_news(head->history, id);
        gboolean takes_pin = news && pinned && !news->scheduled;
        if (!id || takes_pin || (news && news == history_pinned_news(head->history, 0)))
            unpin(head->history);
        gboolean in_lock = id && !news && channel_head_is_locked(head);
        if (in_lock && !locks_open(repository, head, error))
            return FALSE;
        news = in_lock ? history_find_news(head->locked->papers, id) : news;
        if (!news)
            continue;
        found = TRUE;
        news->pinned = pinned;
        if (in_lock && !lock_store(repository, head, error))
            return FALSE;
    }
    return found || !id || fail_no_news(id, error);
}

gboolean news_edit_remove(Repository *repository, const GPtrArray *heads, const char *id,
                          GError **error)
{
    gboolean found = FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        if (take_out(head->history, id)) {
            found = TRUE;
        } else if (channel_head_is_locked(head)) {
            LockedStore *locked = locks_open(repository, head, error);
            if (!locked)
                return FALSE;
            found |= take_out(locked->papers, id);
            if (!lock_store(repository, head, error))
                return FALSE;
        }
    }
    return found || fail_no_news(id, error);
}
