#include "game.h"

const char *period_at(int hour)
{
    if (hour < 6 || hour >= 21)
        return "night";
    if (hour < 12)
        return "morning";
    return hour < 18 ? "day" : "evening";
}

static int weight_in(GKeyFile *table, const char *monster, const char *period)
{
    g_auto(GStrv) periods = g_key_file_get_string_list(table, monster, "periods", NULL, NULL);
    if (!periods || !g_strv_contains((const char *const *)periods, period))
        return 0;
    return MAX(g_key_file_get_integer(table, monster, "weight", NULL), 0);
}

gboolean encounter_roll(GKeyFile *table, const char *period, GRand *random, Encounter *encounter)
{
    g_auto(GStrv) monsters = g_key_file_get_groups(table, NULL);
    int total = 0;
    for (char **monster = monsters; *monster; monster++)
        total += weight_in(table, *monster, period);
    if (total == 0)
        return FALSE;

    char **monster = monsters;
    for (int roll = g_rand_int_range(random, 0, total); roll >= weight_in(table, *monster, period);)
        roll -= weight_in(table, *monster++, period);

    int lowest = g_key_file_get_integer(table, *monster, "min_level", NULL);
    int highest = g_key_file_get_integer(table, *monster, "max_level", NULL);
    encounter->level = g_rand_int_range(random, lowest, MAX(lowest, highest) + 1);
    g_autofree char *russian = g_key_file_get_string(table, *monster, "name_ru", NULL);
    g_strlcpy(encounter->monster[0], *monster, sizeof encounter->monster[0]);
    g_strlcpy(encounter->monster[1], russian ? russian : *monster, sizeof encounter->monster[1]);
    return TRUE;
}
