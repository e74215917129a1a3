#include "gui/model/model_feed.h"

#include "gui/model/model_private.h"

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

static gboolean same_news(const FeedNews *one, const FeedNews *other)
{
    return one->date == other->date && g_str_equal(one->title, other->title) &&
           g_str_equal(one->body, other->body) && g_strcmp0(one->link, other->link) == 0;
}

static gboolean same_release(const FeedRelease *one, const FeedRelease *other)
{
    return one->date == other->date && one->unsupported == other->unsupported &&
           one->withdrawn == other->withdrawn && g_str_equal(one->version, other->version) &&
           g_strcmp0(one->notes, other->notes) == 0;
}

static gboolean same_feed(const Feed *one, const Feed *other)
{
    gboolean same =
        one->news->len == other->news->len && one->releases->len == other->releases->len;
    for (guint i = 0; same && i < one->news->len; i++)
        same = same_news(one->news->pdata[i], other->news->pdata[i]);
    for (guint i = 0; same && i < one->releases->len; i++)
        same = same_release(one->releases->pdata[i], other->releases->pdata[i]);
    return same;
}

void model_after_feed(Model *model, Job *job)
{
    if (!job->feed || progress_is_cancelled(job->progress))
        return;
    model_give_up(model, JOB_CACHED_FEED, job);
    model_give_up(model, JOB_FEED, job);
    /* Each check brings a feed, and one with nothing new must not disturb whoever is reading. */
    if (model->feed && same_feed(model->feed, job->feed))
        return;
    g_clear_pointer(&model->feed, feed_free);
    model->feed = g_steal_pointer(&job->feed);
    model->feed_serial++;
}

void model_after_notice(Model *model, Job *job)
{
    if (job->error || progress_is_cancelled(job->progress) || !model->notice_stale)
        return;
    g_free(model->status->notice);
    model->status->notice = g_steal_pointer(&job->notice);
}
