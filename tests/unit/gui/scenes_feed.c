#include "scenes_feed.h"

#include "image/image.h"
#include "platform/fs.h"
#include "scenes.h"
#include "script.h"

#define DAY G_GINT64_CONSTANT(86400)

/* Made once and kept, as the scenes' feeds own nothing that they point to. */
static FeedPicture *cards, *cup, *meadow, *winter;
static GPtrArray *in_notes, *not_cached;

static gboolean give_bytes(gpointer bytes, const char *path, const Piece *pieces, guint count,
                           SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    return deliver(user, 0, g_bytes_get_data(bytes, NULL), error);
}

static FeedPicture *cache_picture(FeedCache *cache, const char *name)
{
    g_autofree char *path = g_build_filename(NEWS_PICTURES, name, NULL);
    g_autoptr(GBytes) bytes = fs_read_all(path, PICTURE_MAX_SIZE, NULL);
    int width = 0, height = 0;
    g_assert_nonnull(gdk_pixbuf_get_file_info(path, &width, &height));
    BlobPart part = {digest_of_bytes(bytes), (guint32)g_bytes_get_size(bytes)};
    const Picture picture = {NULL, (guint)width, (guint)height, {&part, 1}};
    g_bytes_unref(feed_cache_read(cache, &(RepoSource){give_bytes, bytes}, &picture.object,
                                  PICTURE_MAX_SIZE, NULL, NULL));
    return feed_picture_new(cache, &picture, name);
}

static void cache_pictures(Launcher *launcher)
{
    g_autoptr(FeedCache) cache = feed_cache_new(launcher, "gallery", NULL);
    cards = cache_picture(cache, "new-cards.jpg");
    cup = cache_picture(cache, "cup.jpg");
    meadow = cache_picture(cache, "meadow.jpg");
    winter = cache_picture(cache, "winter.jpg");
    in_notes = feed_pictures_new();
    g_ptr_array_add(in_notes, meadow);
    not_cached = feed_pictures_new();
    const Picture lost = {NULL, 480, 200, {&(BlobPart){.size = 1}, 1}};
    g_ptr_array_add(not_cached, feed_picture_new(cache, &lost, "map.png"));
}

static FeedNews *add_news(Feed *feed, gint64 days_ago, FeedPicture *image, const char *title,
                          const char *body)
{
    FeedNews *news = g_new0(FeedNews, 1);
    *news = (FeedNews){(char *)title,         (char *)body,
                       "https://example.com", SCRIPT_NOW - days_ago * DAY,
                       .mark = (char *)title, .unread = days_ago < 10,
                       .image = image};
    g_ptr_array_add(feed->news, news);
    return news;
}

static void add_release(Feed *feed, gint64 days_ago, const char *version, const char *notes)
{
    FeedRelease *release = g_new0(FeedRelease, 1);
    *release = (FeedRelease){(char *)version, SCRIPT_NOW - days_ago * DAY, .notes = (char *)notes};
    g_ptr_array_add(feed->releases, release);
}

void scenes_give_feed(Model *model, Launcher *launcher)
{
    if (!cards)
        cache_pictures(launcher);
    Feed *feed = g_new0(Feed, 1);
    feed->news = g_ptr_array_new_with_free_func(g_free);
    feed->releases = g_ptr_array_new_with_free_func(g_free);
    add_news(feed, 1, cards, in_language("The winter season is here", "Начался зимний сезон"),
             in_language("Ranks have been reset, and **40 new cards** are in the pool. The code "
                         "`WINTER-40` gives you a free pack.\n\n"
                         "|Card|Cost|Power|Change|\n|-|-:|-:|-|\n|Windling|3|~~7000~~ **8000**|Now "
                         "draws a card when it attacks|\n"
                         "|Leafpup|~~2~~ **1**|5000|Comes out a turn sooner|\n\n"
                         "## Rewards\n1. A card back for ten wins\n2. A playmat for the top 100\n\n"
                         "> The season ends on 1 March.",
                         "Рейтинг сброшен, а в игре появилось **40 новых карт**. По коду "
                         "`WINTER-40` вы получите набор.\n\n"
                         "|Карта|Цена|Сила|Что изменилось|\n|-|-:|-:|-|\n|Ветрёныш|3|~~7000~~ "
                         "**8000**|При атаке даёт взять карту|\n"
                         "|Листощенок|~~2~~ **1**|5000|Выходит на ход раньше|\n\n"
                         "## Награды\n1. Рубашка карт за десять побед\n2. Игровое поле для первой "
                         "сотни\n\n> Сезон закончится 1 марта."))
        ->pinned = TRUE;
    add_news(feed, 6, cup, in_language("Community cup", "Кубок сообщества"),
             in_language("Sign-ups are open for 128 players, until Friday night.",
                         "Открыта запись на турнир: 128 мест, до вечера пятницы."));
    add_release(
        feed, 2, "1.1.0",
        in_language(
            "Replays, a faster deck editor and a round of fixes.\n"
            "![](meadow.jpg)\n## New\n- **Replays.** Watch any of your last 50 fights\n"
            "- The deck editor filters by *grade* and *trigger*\n"
            "  - Try `grade:3` in the search box\n"
            "## Fixed\n- A fight no longer stalls when both players reconnect\n"
            "- See the [full list](https://example.com/changes)",
            "Повторы боёв, быстрый редактор колод и исправления.\n"
            "![](meadow.jpg)\n## Новое\n- **Повторы.** Пересмотрите любой из 50 последних боёв\n"
            "- В редакторе колод есть фильтры по *рангу* и *триггеру*\n"
            "  - Введите в поиске `grade:3`\n"
            "## Исправлено\n- Бой не зависает, когда оба игрока переподключаются\n"
            "- Смотрите [полный список](https://example.com/changes)"));
    ((FeedRelease *)feed->releases->pdata[0])->pictures = in_notes;
    add_release(feed, 20, "1.0.1", NULL);
    add_release(feed, 45, "1.0.0", NULL);
    script_job(model, JOB_CACHED_FEED)->feed = feed;
    script_succeed(model, JOB_CACHED_FEED);
}

void scenes_begin_season(Feed *feed)
{
    feed->season = (FeedSeason){
        g_strdup(in_language("Season 3:\nThe long night", "Сезон 3:\nДолгая ночь")),
        g_strdup(in_language("Forty new cards, and a fresh ladder to climb before the thaw.",
                             "Сорок новых карт и новый рейтинг: успейте подняться до оттепели.")),
        feed_picture_ref(winter),
    };
}

void scenes_add_older_news(Feed *feed)
{
    add_news(feed, 8, meadow, in_language("Meet the meadow clan", "Знакомьтесь: клан лугов"), "");
    add_news(
        feed, 12, NULL, in_language("What we are working on", "Над чем мы работаем"),
        in_language(
            "Our plans for the winter.\nThey may change.\n\n- [x] Replays\n- [ ] ~~Guilds~~ "
            "Clans\n  - Chat\n\n"
            "|Deck|Games|Wins|Losses|Draws|Mulligans|Turns|Damage|Healing|Triggers|Rating|\n"
            "|-|-|-|-|-|-|-|-|-|-|-|\n|Meadow|1200|640|540|20|310|9|5.1|1.2|4|1840|\n\n"
            "|Mode|Rule|\n|:-:|-|\n|Draft|Each player opens five packs, takes one card from each, "
            "and passes the rest to the left|\n|Duel||",
            "Наши планы на зиму.\nОни могут измениться.\n\n- [x] Повторы\n- [ ] ~~Гильдии~~ "
            "Кланы\n  - Чат\n\n"
            "|Колода|Игры|Победы|Поражения|Ничьи|Пересдачи|Ходы|Урон|Лечение|Триггеры|Рейтинг|\n"
            "|-|-|-|-|-|-|-|-|-|-|-|\n|Луга|1200|640|540|20|310|9|5,1|1,2|4|1840|\n\n"
            "|Режим|Правило|\n|:-:|-|\n|Драфт|Каждый открывает пять наборов, берёт из каждого по "
            "карте и передаёт остальное влево|\n|Дуэль||"));
    add_news(feed, 15, NULL, in_language("A new arena", "Новая арена"),
             in_language("![The map of the arena](map.png)\nIt opens on Friday.",
                         "![Карта арены](map.png)\nОна откроется в пятницу."))
        ->pictures = not_cached;
    for (gint64 days = 20; days < 50; days++)
        add_news(feed, days, days % 2 ? winter : NULL,
                 in_language("The week's decks", "Колоды недели"),
                 in_language("The five that won most often.", "Пять самых успешных."));
}
