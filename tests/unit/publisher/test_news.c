/* The names of news items that were given none, as time passes. */
#include "studio.h"

#include "publisher/ops/news_edit.h"

#define WEEK (HOUR * 24 * 7)

/* Runs “news add --at +7d” with one text, and gives how many items the channel then has. */
static guint add_for_next_week(const Studio *studio)
{
    g_autoptr(Repository) repository = studio_open(studio, FALSE);
    g_autoptr(GPtrArray) heads =
        catalog_select(repository_catalog(repository), STUDIO_CHANNEL, NULL, NULL);
    g_autoptr(Texts) title = NULL;
    texts_set(&title, "en", "Double XP");
    News news = {.date = studio_clock() + WEEK, .title = title, .scheduled = TRUE};
    g_autofree char *id = news_edit_name(repository, heads, &news, "+7d", NULL);
    news.id = id;
    g_assert_true(news_edit_add(repository, heads, &news, NULL));
    g_assert_true(repository_commit(repository, NULL));
    return ((const ChannelHead *)heads->pdata[0])->history->news->len;
}

static void test_a_rerun_is_not_the_next_occasion(void)
{
    g_autoptr(Studio) studio = studio_new();
    g_assert_true(studio_push(studio, "1", EVERYONE, FALSE));
    for (guint week = 1; week <= 3; week++) {
        g_assert_cmpuint(add_for_next_week(studio), ==, week);
        studio_wait(5 * HOUR);
        g_assert_cmpuint(add_for_next_week(studio), ==, week);
        studio_wait(week == 1 ? WEEK - HOUR : WEEK + HOUR);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/news/rerun", test_a_rerun_is_not_the_next_occasion);
    return g_test_run();
}
