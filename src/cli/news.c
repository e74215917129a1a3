#include "base/units.h"
#include "cli/commands.h"
#include "cli/shared.h"
#include "engine/feed.h"
#include "term/call.h"

static void say_item(Call *call, const char *title, gint64 date, const char *text)
{
    call_say(call, "== %s (%s)", title, units_date(date).text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++)
        if (**line || line[1])
            call_say(call, "%s", *line);
    call_say(call, "%s", "");
}

static Feed *get_feed(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Feed *feed = launcher_feed(launcher, FEED_NOTES, progress, &cause);
    if (feed)
        return feed;
    g_autoptr(Feed) cached =
        fail_is(cause, FAIL_NETWORK) ? launcher_feed(launcher, FEED_CACHED, progress, NULL) : NULL;
    if (!cached || !cached->releases->len) {
        fail_with(error, &cause);
        return NULL;
    }
    progress_notice(progress, "not-checked", _("This list may be out of date. %s"), cause->message);
    return g_steal_pointer(&cached);
}

static gboolean run(Call *call, GError **error)
{
    g_autoptr(Launcher) launcher = cli_launcher(call, error);
    g_autoptr(Feed) feed = launcher ? get_feed(launcher, call_progress(call), error) : NULL;
    if (!feed)
        return FALSE;

    json_t *news = json_array(), *notes = json_array();
    for (guint i = 0; i < feed->news->len; i++) {
        const FeedNews *item = feed->news->pdata[i];
        g_autofree char *text = g_strjoin("\n", item->body, item->link, NULL);
        say_item(call, item->title, item->date, text);
        json_array_append_new(news,
                              json_pack("{s:s, s:s, s:s, s:s?, s:b}", "title", item->title, "date",
                                        units_iso(item->date).text, "body", item->body, "link",
                                        item->link, "pinned", item->pinned));
    }
    for (guint i = 0; i < feed->releases->len; i++) {
        const FeedRelease *release = feed->releases->pdata[i];
        if (!release->notes)
            continue;
        say_item(call, release->version, release->date, release->notes);
        json_array_append_new(notes,
                              json_pack("{s:s, s:s, s:s}", "version", release->version, "date",
                                        units_iso(release->date).text, "body", release->notes));
    }
    if (!json_array_size(news) && !json_array_size(notes))
        call_say(call, _("This channel has no news or patch notes."));
    json_object_set_new(call_result(call), "news", news);
    json_object_set_new(call_result(call), "notes", notes);
    return TRUE;
}

const Command cli_command_news = {
    .name = "news",
    .summary = N_("Show the channel's news and patch notes"),
    .examples = "outrider-cli news",
    .run = run,
};
