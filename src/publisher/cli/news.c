#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe_channel.h"
#include "publisher/cli/values.h"
#include "publisher/ops/channel_edit.h"

static gboolean add(Call *call, Repository *repository, const GPtrArray *heads, GError **error)
{
    gint64 now = repository_now(repository);
    g_autoptr(Texts) title = NULL;
    g_auto(Notes) body = {0};
    if (!read_texts(call, "title", &title, error) || !read_notes(call, "body", &body, error))
        return FALSE;
    g_autofree char *link = g_strdup(call_value(call, "link"));
    News news = {
        .date = now, .title = title, .body = body.texts, .pictures = body.pictures, .link = link};
    news.scheduled = call_has(call, "at");
    if (!read_time(call, "at", &news.date, error))
        return FALSE;
    g_autofree char *id = call_has(call, "id") ? g_strdup(call_value(call, "id"))
                                               : channel_edit_name_news(heads, &news);
    news.id = id;
    call_set_text(call, "id", id);
    return channel_edit_add_news(repository, heads, &news, error);
}

static gboolean run_add(Call *call, GError **error)
{
    return run_channel_edit(call, add, error);
}

const Command command_news_add = {
    .name = "news add",
    .arguments = "REPO",
    .summary = N_("Publish a news item, or correct one"),
    .description =
        N_("An item for the start of an encrypted release, or later, is encrypted with "
           "that release and comes out when it is unlocked. Schedule the release first."),
    .options =
        (const Option[]){
            OPTION_CHANNEL,
            {"title", "LANG=TEXT", N_("The title, in one language"),
             OPTION_REQUIRED | OPTION_REPEATS},
            {"body", "LANG=FILE", N_("The text, in Markdown"), OPTION_REPEATS},
            {"link", "URL", N_("A page with more")},
            {"id", "ID", N_("The item's name; one that has it already is replaced")},
            {"at", "TIME", N_("Show it from this time: 2027-03-01T18:00Z, or +2h")},
            OPTION_PLATFORMS,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish news add repo --keys keys --channel stable --id season-2 --title "
                "'en=Season 2' --title 'ru=Второй сезон' --body en=news.md --body ru=news.ru.md",
    .run = run_add,
};

static gboolean take_down(Call *call, Repository *repository, const GPtrArray *heads,
                          GError **error)
{
    return channel_edit_remove_news(repository, heads, call_value(call, "id"), error);
}

static gboolean run_remove(Call *call, GError **error)
{
    return run_channel_edit(call, take_down, error);
}

const Command command_news_remove = {
    .name = "news remove",
    .arguments = "REPO",
    .summary = N_("Take a news item down"),
    .options =
        (const Option[]){
            OPTION_CHANNEL,
            {"id", "ID", N_("The item's name, as “status” shows it"), OPTION_REQUIRED},
            OPTION_PLATFORMS,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish news remove repo --keys keys --channel stable --id season-2",
    .run = run_remove,
};
