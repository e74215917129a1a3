#include "publisher/cli/describe_channel.h"

#include "base/units.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/describe_audience.h"

typedef struct {
    char text[2 * sizeof(UnitsText) + sizeof " ()"];
} MomentText;

/* Local time and UTC, so that a slip of the time zone shows. */
static MomentText moment_in_both(gint64 unix_time)
{
    MomentText both;
    g_snprintf(both.text, sizeof both.text, "%s (%s)", units_moment(unix_time).text,
               units_iso(unix_time).text);
    return both;
}

static void describe_notice(Call *call, const ChannelHead *head, gint64 now, json_t *object)
{
    const ChannelFile *file = head->file;
    json_object_set_new(object, "notice", json_null());
    json_object_set_new(object, "maintenance", json_null());
    if (file->notice && (!file->notice_end || file->notice_end > now)) {
        for (guint i = 0; i < texts_count(file->notice); i++)
            call_say(call, _("  Notice (%s): %s"), texts_language_at(file->notice, i),
                     texts_text_at(file->notice, i));
        if (file->notice_end)
            call_say(call, _("  It is shown until %s."), moment_in_both(file->notice_end).text);
        json_t *notice = field_put_object(object, "notice");
        field_put_texts(notice, "text", file->notice);
        put_time(notice, "until", file->notice_end);
    }
    if (file->maintenance_end > now) {
        call_say(call, _("  Maintenance from %s until %s."),
                 moment_in_both(file->maintenance_start).text,
                 moment_in_both(file->maintenance_end).text);
        json_t *maintenance = field_put_object(object, "maintenance");
        put_time(maintenance, "start", file->maintenance_start);
        put_time(maintenance, "end", file->maintenance_end);
    }
}

/* `lock` is the version of the release that they are locked with, or NULL. */
static void describe_news(Call *call, const History *history, const char *lock, json_t *object)
{
    for (guint i = 0; i < history->news->len; i++) {
        const News *news = history->news->pdata[i];
        const char *id = news->id ? news->id : "", *title = texts_get(news->title, NULL);
        if (lock)
            call_say(call, _("  News “%s”, locked with %s: %s"), id, lock, title);
        else if (news->scheduled)
            call_say(call, _("  News “%s”, shown from %s: %s"), id, units_moment(news->date).text,
                     title);
        else
            call_say(call, _("  News “%s”, of %s: %s"), id, units_date(news->date).text, title);
        gboolean pinned = news->scheduled ? news->pinned : news == history_pinned_news(history, 0);
        if (pinned)
            call_say(call, _("    It is pinned."));
        if (news_is_season(news))
            call_say(call, _("    It has the window's art or headline."));
        json_t *item = field_append_object(object, "news");
        put_text(item, "id", news->id);
        put_time(item, "date", news->date);
        field_put_texts(item, "title", news->title);
        field_put_flag(item, "locked", lock != NULL);
        field_put_flag(item, "pinned", pinned);
        field_put_flag(item, "season", news_is_season(news));
        field_put_number(item, "pictures", pictures_count(news->pictures));
    }
}

static void describe_settings(Call *call, const ChannelSettings *settings, json_t *object)
{
    if (settings->account_url)
        call_say(call, _("  Account server: %s"), settings->account_url);
    for (GStrv argument = settings->arguments; argument && *argument; argument++)
        call_say(call, _("  Argument: %s"), *argument);
    for (GStrv variable = settings->environment; variable && *variable; variable++)
        call_say(call, _("  Environment: %s"), *variable);
    channel_settings_put(field_put_object(object, "settings"), settings);
}

void describe_channel(Call *call, const Repository *repository, const ChannelHead *head,
                      json_t *object)
{
    describe_notice(call, head, repository_now(repository), object);
    json_object_set_new(object, "news", json_array());
    const NextRelease *next = head->file->next;
    if (next && next_release_is_locked(next) && head->locked)
        describe_news(call, head->locked->papers, next->release.version, object);
    describe_news(call, head->history, NULL, object);
    describe_settings(call, &head->file->settings, object);
    const char *signer = channel_head_signer(head, repository_root(repository));
    call_say(call, _("  Signed by the key “%s”, until %s."), signer,
             units_date(head->file->expires).text);
    put_text(object, "signer", signer);
}

gboolean run_channel_edit(Call *call, ChannelEdit edit, GError **error)
{
    g_autoptr(Repository) repository = open_to_write(call, error);
    if (!repository)
        return FALSE;
    g_autoptr(GPtrArray) heads =
        catalog_select(repository_catalog(repository), call_value(call, "channel"),
                       call_value(call, "platform"), error);
    if (!heads || !edit(call, repository, heads, error) || !repository_commit(repository, error))
        return FALSE;
    json_object_set_new(call_result(call), "channels", json_array());
    for (guint i = 0; i < heads->len; i++) {
        json_t *object = result_append(call, "channels");
        describe_head(call, heads->pdata[i], repository_now(repository), object);
        describe_audience(call, heads->pdata[i], repository_now(repository), object);
        describe_channel(call, repository, heads->pdata[i], object);
    }
    call_say(call,
             call_has(call, "dry-run")
                 ? _("Launchers would see this at their next check.")
                 : _("Launchers see this at their next check, and download nothing else for it."));
    return finish_writing(call);
}

void describe_root(Call *call, const Root *root)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < root->channels->len; i++)
        g_ptr_array_add(offered, ((RootChannel *)root->channels->pdata[i])->name);
    g_autofree char *names = g_strjoinv(", ", (GStrv)offered->pdata);
    call_say(call, _("Root %u:"), root->version);
    if (offered->len)
        call_say(call, _("  Launchers list the channels: %s"), names);
    for (GStrv mirror = root->mirrors; mirror && *mirror; mirror++)
        call_say(call, _("  Mirror: %s"), *mirror);
    if (root->account_url)
        call_say(call, _("  Account server: %s"), root->account_url);

    const char *const none[] = {NULL};
    call_set_number(call, "root", root->version);
    call_set_texts(call, "offered", (const char *const *)offered->pdata);
    call_set_texts(call, "mirrors", root->mirrors ? (const char *const *)root->mirrors : none);
    call_set_text(call, "account_url", root->account_url);
}
