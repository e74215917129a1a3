#include "publisher/ops/channel_edit.h"

#include "base/units.h"
#include "publisher/make/lock.h"
#include "publisher/ops/init.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/picture_objects.h"

#include <string.h>

/* Every launcher reads the channel file at every start, so it stays small. */
#define NOTICE_MAX_CHARACTERS 1000
#define SETTINGS_MAX_BYTES (128u << 10) /* of the arguments, and of the variables */
#define NEWS_ID_LENGTH 8
#define TITLE_MAX_CHARACTERS 200
#define HEADLINE_MAX_CHARACTERS 70
#define TAGLINE_MAX_CHARACTERS 120
/* Times this near are meant as one, as with “+10d” typed for a release and then for its news. */
#define NEWS_SLACK_SECONDS 600

static ChannelHead *head_at(const GPtrArray *heads, guint index)
{
    return heads->pdata[index];
}

static gboolean check_end(gint64 end, gint64 start, GError **error)
{
    return !end || end > start ||
           fail(error, FAIL_USAGE,
                _("It would be over before it began. Give --until a time after %s."),
                units_moment(start).text);
}

gboolean channel_edit_set_notice(const GPtrArray *heads, const Texts *text, gint64 until,
                                 gint64 now, GError **error)
{
    if (!check_end(until, now, error))
        return FALSE;
    for (guint i = 0; i < texts_count(text); i++)
        if (g_utf8_strlen(texts_text_at(text, i), -1) > NOTICE_MAX_CHARACTERS)
            return fail(error, FAIL_USAGE,
                        _("The notice is too long (the limit in characters is %d). Publish a "
                          "longer text as news."),
                        NOTICE_MAX_CHARACTERS);
    for (guint i = 0; i < heads->len; i++) {
        ChannelFile *file = head_at(heads, i)->file;
        texts_free(file->notice);
        file->notice = texts_copy(text);
        file->notice_end = until;
    }
    return TRUE;
}

gboolean channel_edit_set_maintenance(const GPtrArray *heads, gint64 start, gint64 end, gint64 now,
                                      GError **error)
{
    if (!check_end(end, MAX(start, now), error))
        return FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelFile *file = head_at(heads, i)->file;
        file->maintenance_start = end ? start : 0;
        file->maintenance_end = end;
    }
    return TRUE;
}

/* Borrows the news of all the heads. The first `plain` of them are not locked. */
static GPtrArray *gather_news(const Repository *repository, const GPtrArray *heads, guint *plain,
                              GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < heads->len; i++)
        g_ptr_array_extend(all, head_at(heads, i)->history->news, NULL, NULL);
    *plain = all->len;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = head_at(heads, i);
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

char *channel_edit_name_news(const Repository *repository, const GPtrArray *heads, const News *news,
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

gboolean channel_edit_add_news(Repository *repository, const GPtrArray *heads, const News *news,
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
    if (!check_length(news->title, "title", TITLE_MAX_CHARACTERS, error) ||
        !check_length(news->headline, "headline", HEADLINE_MAX_CHARACTERS, error) ||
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
        if (!add_to_head(repository, head_at(heads, i), *news, error))
            return FALSE;
    return TRUE;
}

gboolean channel_edit_release_news(const Repository *repository, ChannelHead *head, gint64 start,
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

gboolean channel_edit_pin_news(Repository *repository, const GPtrArray *heads, const char *id,
                               gboolean pinned, GError **error)
{
    gboolean found = FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = head_at(heads, i);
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

gboolean channel_edit_remove_news(Repository *repository, const GPtrArray *heads, const char *id,
                                  GError **error)
{
    gboolean found = FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = head_at(heads, i);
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

static gboolean check_amount(GStrv values, const char *option, GError **error)
{
    g_autofree char *all = values ? g_strjoinv("", values) : NULL;
    return !values ||
           (g_strv_length(values) <= FIELD_MAX_STRINGS && strlen(all) <= SETTINGS_MAX_BYTES) ||
           fail(error, FAIL_USAGE, _("A channel takes at most %u of --%s, and %s of them in all."),
                FIELD_MAX_STRINGS, option, units_size(SETTINGS_MAX_BYTES).text);
}

static gboolean check_settings(const ChannelSettings *settings, GError **error)
{
    if (!check_amount(settings->arguments, "arg", error) ||
        !check_amount(settings->environment, "env", error))
        return FALSE;
    for (GStrv variable = settings->environment; variable && *variable; variable++)
        if (!channel_settings_is_variable(*variable))
            return fail(error, FAIL_USAGE, _("--env takes NAME=VALUE, not “%s”."), *variable);
    return !settings->account_url || init_check_account_url(settings->account_url, error);
}

gboolean channel_edit_set_settings(const GPtrArray *heads, const ChannelSettings *given,
                                   gboolean clear, GError **error)
{
    if (!check_settings(given, error))
        return FALSE;
    for (guint i = 0; i < heads->len; i++) {
        ChannelSettings *settings = &head_at(heads, i)->file->settings;
        ChannelSettings merged = clear ? (ChannelSettings){0} : *settings;
        merged.account_url = given->account_url ? given->account_url : merged.account_url;
        merged.arguments = given->arguments ? given->arguments : merged.arguments;
        merged.environment = given->environment ? given->environment : merged.environment;
        merged = channel_settings_copy(&merged);
        channel_settings_clear(settings);
        *settings = merged;
    }
    return TRUE;
}

void channel_edit_renew(const GPtrArray *heads, gint64 expires)
{
    for (guint i = 0; i < heads->len; i++)
        head_at(heads, i)->expires = expires;
}
