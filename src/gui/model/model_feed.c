#include "gui/model/model_feed.h"

#include "gui/model/model_private.h"

#define PICTURES_AT_ONCE 3
#define LEAST_SECONDS_BETWEEN_TRIES 30

void model_fetch_texts_again(Model *model)
{
    model_give_up(model, JOB_CACHED_FEED, NULL);
    model_schedule(model, job_new(JOB_CACHED_FEED, NULL));
    if (model_give_up(model, JOB_FEED, NULL))
        model_schedule(model, job_new(JOB_FEED, NULL));

    model_give_up(model, JOB_NOTICE, NULL);
    model->notice_stale = model->status && model->status->notice;
    if (model->notice_stale)
        model_schedule(model, job_new(JOB_NOTICE, NULL));
}

/* `ended` is a job that no longer counts as running, or NULL. */
static void fetch_pictures(Model *model, const Job *ended)
{
    for (guint i = 0; i < model->jobs->len; i++) {
        const Job *job = model->jobs->pdata[i];
        if (job->kind == JOB_PICTURES && job != ended)
            return;
    }
    g_autoptr(GPtrArray) batch = feed_pictures_new();
    while (model->news.wanted->len && batch->len < PICTURES_AT_ONCE) {
        FeedPicture *picture = model->news.wanted->pdata[0];
        if (batch->len && picture->cache != ((const FeedPicture *)batch->pdata[0])->cache)
            break;
        if (g_hash_table_add(model->news.tried, feed_picture_ref(picture)))
            g_ptr_array_add(batch, feed_picture_ref(picture));
        g_ptr_array_remove_index(model->news.wanted, 0);
    }
    if (!batch->len)
        return;
    Job *job = job_new(JOB_PICTURES, NULL);
    job->pictures = g_steal_pointer(&batch);
    model_schedule(model, job);
}

void model_want_picture(Model *model, FeedPicture *picture)
{
    guint index = 0;
    if (g_ptr_array_find(model->news.wanted, picture, &index))
        g_ptr_array_remove_index(model->news.wanted, index);
    g_ptr_array_insert(model->news.wanted, 0, feed_picture_ref(picture));
    fetch_pictures(model, NULL);
}

void model_after_pictures(Model *model, Job *job)
{
    model->news.pictures_serial++;
    if (fail_is(job->error, FAIL_NETWORK))
        g_ptr_array_set_size(model->news.wanted, 0);
    fetch_pictures(model, job);
}

static void follow_fresh_feed(Model *model, Feed *feed)
{
    /* A cache may repeat an old time, which must not make every launcher ask each second. */
    gboolean was_due = model->news.due && model->news.due <= model->now;
    gint64 wait = MAX(feed->next_news_in + 1, was_due ? LEAST_SECONDS_BETWEEN_TRIES : 0);
    model->news.due = feed->next_news_in ? model->now + wait : 0;
    model->news.pictures_serial++;
    g_hash_table_remove_all(model->news.tried);
    g_ptr_array_set_size(model->news.wanted, 0);
    if (feed->to_cache)
        g_ptr_array_extend_and_steal(model->news.wanted, g_steal_pointer(&feed->to_cache));
    fetch_pictures(model, NULL);
}

void model_after_feed(Model *model, Job *job)
{
    model->news.known = TRUE;
    if (!job->feed || progress_is_cancelled(job->progress))
        return;
    model_give_up(model, JOB_CACHED_FEED, job);
    model_give_up(model, JOB_FEED, job);
    if (job->kind == JOB_FEED)
        follow_fresh_feed(model, job->feed);
    /* Each check brings a feed, and one with nothing new must not disturb whoever is reading. */
    if (model->feed && feed_equal(model->feed, job->feed)) {
        for (guint i = 0; i < job->feed->news->len; i++)
            ((FeedNews *)model->feed->news->pdata[i])->unread &=
                ((const FeedNews *)job->feed->news->pdata[i])->unread;
        return;
    }
    if (!model->feed || !feed_releases_equal(model->feed, job->feed))
        model->news.releases_serial++;
    g_clear_pointer(&model->feed, feed_free);
    model->feed = g_steal_pointer(&job->feed);
    model->feed_serial++;
}

gboolean model_is_unread(const Model *model, const FeedNews *news)
{
    return news->unread && !g_hash_table_contains(model->news.read, news->mark);
}

guint model_count_unread(const Model *model)
{
    guint count = 0;
    for (guint i = 0; model->feed && i < model->feed->news->len; i++)
        count += (guint)model_is_unread(model, model->feed->news->pdata[i]);
    return count;
}

void model_mark_read(Model *model, const FeedNews *news)
{
    g_autoptr(GStrvBuilder) marks = g_strv_builder_new();
    for (guint i = 0; model->feed && i < model->feed->news->len; i++) {
        const FeedNews *item = model->feed->news->pdata[i];
        if ((news && item != news) || !model_is_unread(model, item))
            continue;
        g_hash_table_add(model->news.read, g_strdup(item->mark));
        g_strv_builder_add(marks, item->mark);
    }
    g_autoptr(Job) job = job_new(JOB_MARK_READ, NULL);
    job->names = g_strv_builder_end(marks);
    if (job->names[0])
        model_schedule(model, g_steal_pointer(&job));
}

void model_after_notice(Model *model, Job *job)
{
    if (job->error || progress_is_cancelled(job->progress) || !model->notice_stale)
        return;
    g_free(model->status->notice);
    model->status->notice = g_steal_pointer(&job->notice);
}
