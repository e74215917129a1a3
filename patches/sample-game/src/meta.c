#include "game.h"

#include <math.h>

#define BASE_HP 10
#define HP_PER_LEVEL 2
#define FIRST_COST 10.0
#define COST_GROWTH 2.5
#define FEWEST_ECHOES 10
#define MOST_ECHOES 15

int hp_level_cost(int level)
{
    double cost = FIRST_COST;
    for (int i = 1; i < level; i++)
        cost *= COST_GROWTH;
    return (int)lround(cost);
}

int starting_hp(const Meta *meta)
{
    return BASE_HP + HP_PER_LEVEL * meta->hp_level;
}

int meta_finish_run(Meta *meta, GRand *random)
{
    int earned = g_rand_int_range(random, FEWEST_ECHOES, MOST_ECHOES + 1);
    meta->soul_echoes += earned;
    if (meta->hp_level < HP_LEVELS && meta->soul_echoes >= hp_level_cost(meta->hp_level + 1))
        meta->soul_echoes -= hp_level_cost(++meta->hp_level);
    return earned;
}

/* The line that opens a player's entry; YAML's single quotes take any name. */
static char *heading_of(const char *player)
{
    g_autoptr(GString) name = g_string_new(player);
    g_string_replace(name, "'", "''", 0);
    return g_strdup_printf("\n  '%s':\n", g_strdelimit(name->str, "\r\n", ' '));
}

static const char *end_of_entry(const char *body)
{
    while (g_str_has_prefix(body, "    "))
        body += strcspn(body, "\n") + (strchr(body, '\n') ? 1 : 0);
    return body;
}

static int number_after(const char *body, const char *key, int most)
{
    const char *found = g_strstr_len(body, end_of_entry(body) - body, key);
    gint64 number = found ? g_ascii_strtoll(found + strlen(key), NULL, 10) : 0;
    return (int)CLAMP(number, 0, most);
}

Meta meta_read(const char *save, const char *player)
{
    g_autofree char *heading = heading_of(player);
    const char *entry = strstr(save, heading);
    const char *body = entry ? entry + strlen(heading) : "";
    return (Meta){number_after(body, "soulEchoes:", G_MAXINT - MOST_ECHOES),
                  number_after(body, "startingHp:", HP_LEVELS)};
}

char *meta_write(const char *save, const char *player, const Meta *meta)
{
    g_autofree char *heading = heading_of(player);
    const char *entry = strstr(save, heading);
    g_autofree char *before = entry ? g_strndup(save, (gsize)(entry - save))
                                    : g_strchomp(g_strdup(*save ? save : "players:"));
    return g_strdup_printf("%s%s    soulEchoes: %d\n    tracks:\n      startingHp: %d\n%s", before,
                           heading, meta->soul_echoes, meta->hp_level,
                           entry ? end_of_entry(entry + strlen(heading)) : "");
}
