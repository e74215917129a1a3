#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe_channel.h"
#include "publisher/cli/values.h"
#include "publisher/ops/news_edit.h"

/* The options are named as the pictures are. */
static gboolean read_picture(const Call *call, const char *name, Notes *notes, GError **error)
{
    return !call_has(call, name) || notes_add_picture(notes, name, call_value(call, name), error);
}

/* As in a profile, “\n” breaks the line. */
static gboolean read_lines(Call *call, const char *option, Texts **texts, GError **error)
{
    if (!read_texts(call, option, texts, error))
        return FALSE;
    for (guint i = 0; i < texts_count(*texts); i++) {
        g_autoptr(GString) text = g_string_new(texts_text_at(*texts, i));
        g_string_replace(text, "\\n", "\n", 0);
        texts_set(texts, texts_language_at(*texts, i), text->str);
    }
    return TRUE;
}

static gboolean add(Call *call, Repository *repository, const GPtrArray *heads, GError **error)
{
    g_autoptr(Texts) title = NULL;
    g_autoptr(Texts) headline = NULL;
    g_autoptr(Texts) tagline = NULL;
    g_auto(Notes) body = {0};
    if (!read_texts(call, "title", &title, error) ||
        !read_lines(call, "headline", &headline, error) ||
        !read_lines(call, "tagline", &tagline, error) || !read_notes(call, "body", &body, error) ||
        !read_picture(call, PICTURE_OF_CARD, &body, error) ||
        !read_picture(call, PICTURE_OF_WINDOW, &body, error))
        return FALSE;
    g_autofree char *link = g_strdup(call_value(call, "link"));
    News news = {
        .date = repository_now(repository),
        .title = title,
        .body = body.texts,
        .link = link,
        .pinned = call_has(call, "pin"),
        .pictures = body.pictures,
        .headline = headline,
        .tagline = tagline,
    };
    news.scheduled = call_has(call, "at");
    if (!read_time(call, "at", &news.date, error))
        return FALSE;
    g_autofree char *id = call_has(call, "id") ? g_strdup(call_value(call, "id"))
                                               : news_edit_name(repository, heads, &news,
                                                                call_value(call, "at"), error);
    if (!id)
        return FALSE;
    news.id = id;
    call_set_text(call, "id", id);
    return news_edit_add(repository, heads, &news, error);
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
            {"body", "LANG=FILE", N_("The text, in Markdown; its images lie beside the file"),
             OPTION_REPEATS},
            {"image", "FILE", N_("The card's picture, a PNG or a JPEG")},
            {"link", "URL", N_("A page with more")},
            {"id", "ID", N_("The item's name; one that has it already is replaced")},
            {"at", "TIME", N_("Show it from this time: 2027-03-01T18:00Z, or +2h")},
            {"pin", NULL, N_("Keep it first in the list")},
            {"art", "FILE", N_("The window's art, while this is the latest season")},
            {"headline", "LANG=TEXT", N_("The window's headline, likewise"), OPTION_REPEATS},
            {"tagline", "LANG=TEXT", N_("The line under the headline, likewise"), OPTION_REPEATS},
            OPTION_PLATFORMS,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish news add repo --keys keys --channel stable --id season-2 --title "
                "'en=Season 2' --title 'ru=Второй сезон' --body en=news.md --body ru=news.ru.md "
                "--image season-2.png",
    .run = run_add,
};

static gboolean pin(Call *call, Repository *repository, const GPtrArray *heads, GError **error)
{
    return news_edit_pin(repository, heads, call_value(call, "id"), !call_has(call, "clear"),
                         error);
}

static gboolean run_pin(Call *call, GError **error)
{
    if (!call_has(call, "id") && !call_has(call, "clear"))
        return fail(error, FAIL_USAGE, _("Give --id or --clear."));
    return run_channel_edit(call, pin, error);
}

const Command command_news_pin = {
    .name = "news pin",
    .arguments = "REPO",
    .summary = N_("Keep one news item first in the list"),
    .options =
        (const Option[]){
            OPTION_CHANNEL,
            {"id", "ID", N_("The item's name, as “status” shows it")},
            {"clear", NULL, N_("Take the pin off; for a scheduled item, give its --id too")},
            OPTION_PLATFORMS,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish news pin repo --keys keys --channel stable --id season-2",
    .run = run_pin,
};

static gboolean take_down(Call *call, Repository *repository, const GPtrArray *heads,
                          GError **error)
{
    return news_edit_remove(repository, heads, call_value(call, "id"), error);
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
