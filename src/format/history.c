#include "format/history.h"

static void news_free(gpointer data)
{
    News *news = data;
    g_free(news->id);
    texts_free(news->title);
    texts_free(news->body);
    g_free(news->link);
    pictures_free(news->pictures);
    texts_free(news->headline);
    texts_free(news->tagline);
    g_free(news);
}

static void clear_release(gpointer release)
{
    release_ref_clear(release);
}

static void clear_retired(gpointer data)
{
    RetiredName *name = data;
    g_free(name->version);
}

History *history_new(void)
{
    History *history = g_new(History, 1);
    history->retired = g_array_new(FALSE, FALSE, sizeof(RetiredName));
    g_array_set_clear_func(history->retired, clear_retired);
    history->releases = g_array_new(FALSE, FALSE, sizeof(ReleaseRef));
    g_array_set_clear_func(history->releases, clear_release);
    history->news = g_ptr_array_new_with_free_func(news_free);
    return history;
}

const ReleaseRef *history_find(const History *history, const char *version)
{
    for (guint i = 0; i < history->releases->len; i++) {
        const ReleaseRef *release = &g_array_index(history->releases, ReleaseRef, i);
        if (g_str_equal(release->version, version))
            return release;
    }
    return NULL;
}

void history_add(History *history, const ReleaseRef *release)
{
    ReleaseRef copy = release_ref_copy(release);
    const ReleaseRef *same = history_find(history, copy.version);
    if (same)
        g_array_remove_index(history->releases,
                             (guint)(same - &g_array_index(history->releases, ReleaseRef, 0)));
    g_array_prepend_val(history->releases, copy);
}

void history_retire(History *history, const ReleaseRef *release)
{
    for (guint i = 0; i < history->retired->len; i++)
        if (g_str_equal(g_array_index(history->retired, RetiredName, i).version, release->version))
            return;
    RetiredName name = {g_strdup(release->version), release->manifest};
    g_array_append_val(history->retired, name);
    if (history->retired->len > HISTORY_MAX_RETIRED)
        g_array_remove_index(history->retired, 0);
}

News *history_find_news(const History *history, const char *id)
{
    for (guint i = 0; id && i < history->news->len; i++)
        if (g_strcmp0(((const News *)history->news->pdata[i])->id, id) == 0)
            return history->news->pdata[i];
    return NULL;
}

const News *history_pinned_news(const History *history, gint64 now)
{
    const News *pinned = NULL;
    for (guint i = 0; i < history->news->len; i++) {
        const News *news = history->news->pdata[i];
        if (news->pinned && news_is_out(news, now) && (!pinned || news->date > pinned->date))
            pinned = news;
    }
    return pinned;
}

News *history_put_news(History *history, const News *news)
{
    News *copy = g_memdup2(news, sizeof *news);
    copy->id = g_strdup(news->id);
    copy->title = texts_copy(news->title);
    copy->body = texts_copy(news->body);
    copy->link = g_strdup(news->link);
    copy->pictures = NULL;
    pictures_put_all(&copy->pictures, news->pictures);
    copy->headline = texts_copy(news->headline);
    copy->tagline = texts_copy(news->tagline);
    guint index = 0;
    if (g_ptr_array_find(history->news, history_find_news(history, news->id), &index))
        g_ptr_array_remove_index(history->news, index);
    g_ptr_array_insert(history->news, (gint)index, copy);
    g_ptr_array_set_size(history->news, (gint)MIN(history->news->len, HISTORY_MAX_NEWS));
    return copy;
}

static News *read_news(Fields *in, const json_t *object)
{
    News *news = g_new0(News, 1);
    news->id = field_text(in, object, "id", FIELD_OPTIONAL);
    news->date = field_time(in, object, "date", FIELD_OPTIONAL);
    news->title = field_texts(in, object, "title");
    news->body = field_texts(in, object, "body");
    news->link = field_text(in, object, "link", FIELD_OPTIONAL);
    if (!url_is_web(news->link))
        g_clear_pointer(&news->link, g_free);
    news->pinned = field_flag(in, object, "pinned");
    news->pictures = pictures_read(in, object);
    news->headline = field_texts(in, object, "headline");
    news->tagline = field_texts(in, object, "tagline");
    return news;
}

/* Scheduled items have a list of their own, so that older launchers do not show them early. */
static const char *news_key(gboolean scheduled)
{
    return scheduled ? "scheduled_news" : "news";
}

static void read_news_list(Fields *in, gboolean scheduled, History *history)
{
    const json_t *list = field_array(in, in->top, news_key(scheduled), HISTORY_MAX_NEWS);
    for (gsize i = 0; i < json_array_size(list); i++) {
        News *news = read_news(in, json_array_get(list, i));
        news->scheduled = scheduled;
        g_ptr_array_add(history->news, news);
    }
}

static void read_retired(Fields *in, const json_t *object, History *history)
{
    RetiredName name = {.version = field_name(in, object, "version", NAME_VERSION, FIELD_REQUIRED)};
    name.manifest = field_digest(in, object, "manifest", FIELD_REQUIRED);
    g_array_append_val(history->retired, name);
}

History *history_parse(GBytes *bytes, GError **error)
{
    g_auto(Fields) in = {0};
    if (!fields_open(&in, bytes, HISTORY_MAX_SIZE, _("the channel's history"), error))
        return NULL;
    g_autoptr(History) history = history_new();
    const json_t *releases = field_array(&in, in.top, "releases", HISTORY_MAX_RELEASES);
    for (gsize i = 0; i < json_array_size(releases); i++) {
        ReleaseRef release = release_ref_read(&in, json_array_get(releases, i));
        g_array_append_val(history->releases, release);
    }
    read_news_list(&in, TRUE, history);
    read_news_list(&in, FALSE, history);
    const json_t *retired = field_array(&in, in.top, "retired", HISTORY_MAX_RETIRED);
    for (gsize i = 0; i < json_array_size(retired); i++)
        read_retired(&in, json_array_get(retired, i), history);
    return fields_check(&in, error) ? g_steal_pointer(&history) : NULL;
}

gboolean history_is_readable(GBytes *bytes, GError **error)
{
    g_autoptr(History) history = history_parse(bytes, error);
    return history != NULL;
}

GBytes *history_write(const History *history)
{
    g_autoptr(json_t) top = fields_new();
    for (guint i = 0; i < history->releases->len; i++)
        release_ref_put(field_append_object(top, "releases"),
                        &g_array_index(history->releases, ReleaseRef, i));
    for (guint i = 0; i < history->news->len; i++) {
        const News *news = history->news->pdata[i];
        json_t *object = field_append_object(top, news_key(news->scheduled));
        field_put_text(object, "id", news->id);
        field_put_time(object, "date", news->date);
        field_put_texts(object, "title", news->title);
        field_put_texts(object, "body", news->body);
        field_put_text(object, "link", news->link);
        field_put_flag(object, "pinned", news->pinned);
        pictures_write(object, news->pictures);
        field_put_texts(object, "headline", news->headline);
        field_put_texts(object, "tagline", news->tagline);
    }
    for (guint i = 0; i < history->retired->len; i++) {
        const RetiredName *name = &g_array_index(history->retired, RetiredName, i);
        json_t *object = field_append_object(top, "retired");
        field_put_text(object, "version", name->version);
        field_put_digest(object, "manifest", &name->manifest);
    }
    return fields_write(top);
}

void history_free(History *history)
{
    if (!history)
        return;
    g_array_unref(history->retired);
    g_array_unref(history->releases);
    g_ptr_array_unref(history->news);
    g_free(history);
}
