#include "src/game.h"

#define ROLLS 20000

static void test_periods(void)
{
    g_autoptr(GString) day = g_string_new(NULL);
    for (int hour = 0; hour < 24; hour++)
        g_string_append_c(day, period_at(hour)[0]);
    g_assert_cmpstr(day->str, ==, "nnnnnnmmmmmmddddddeeennn");
}

static void test_encounters(void)
{
    g_autofree char *path =
        g_test_build_filename(G_TEST_DIST, "releases/1.0.0/encounters.ini", NULL);
    g_autoptr(GKeyFile) table = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(table, path, G_KEY_FILE_NONE, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int leafpups = 0, sparkbits = 0, levels_seen = 0;
    Encounter met = {0};
    for (int i = 0; i < ROLLS; i++) {
        g_assert_true(encounter_roll(table, "day", random, &met));
        sparkbits += g_str_equal(met.monster[0], "Sparkbit");
        if (g_str_equal(met.monster[0], "Leafpup")) {
            leafpups++;
            levels_seen |= 1 << met.level;
        }
        g_assert_true(encounter_roll(table, "night", random, &met));
        g_assert_cmpstr(met.monster[0], !=, "Windling");
    }
    g_assert_cmpfloat_with_epsilon((double)leafpups / ROLLS, 0.4, 0.015);
    g_assert_cmpfloat_with_epsilon((double)sparkbits / ROLLS, 0.1, 0.015);
    g_assert_cmphex(levels_seen, ==, 1 << 2 | 1 << 3 | 1 << 4);
    g_assert_false(encounter_roll(table, "never", random, &met));
}

static void test_progression(void)
{
    const int costs[HP_LEVELS] = {10, 25, 63, 156};
    for (int level = 1; level <= HP_LEVELS; level++)
        g_assert_cmpint(hp_level_cost(level), ==, costs[level - 1]);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Meta meta = {0};
    g_assert_cmpint(starting_hp(&meta), ==, 10);
    int total = 0, earnings_seen = 0;
    for (int run = 0; run < 100; run++) {
        int earned = meta_finish_run(&meta, random);
        total += earned;
        earnings_seen |= 1 << earned;
    }
    g_assert_cmphex(earnings_seen, ==, 0xfc00); /* 10 to 15 */
    g_assert_cmpint(starting_hp(&meta), ==, 18);
    g_assert_cmpint(meta.soul_echoes, ==, total - (10 + 25 + 63 + 156));
}

static void test_save(void)
{
    g_autofree char *one = meta_write("", "o'hara", &(Meta){3, 1});
    g_assert_cmpstr(
        one, ==, "players:\n  'o''hara':\n    soulEchoes: 3\n    tracks:\n      startingHp: 1\n");
    g_autofree char *two = meta_write(one, "guest", &(Meta){40, 2});
    g_autofree char *edited = meta_write(two, "o'hara", &(Meta){17, 4});
    g_assert_cmpint(meta_read(edited, "o'hara").soul_echoes, ==, 17);
    g_assert_cmpint(meta_read(edited, "o'hara").hp_level, ==, 4);
    g_assert_cmpint(meta_read(edited, "guest").soul_echoes, ==, 40);
    g_assert_cmpint(meta_read(edited, "nobody").soul_echoes, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/game/periods", test_periods);
    g_test_add_func("/game/encounters", test_encounters);
    g_test_add_func("/game/progression", test_progression);
    g_test_add_func("/game/save", test_save);
    return g_test_run();
}
