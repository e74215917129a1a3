/*
 * Prints one run, and shows it in a window too unless there is no display or --text is given.
 * --bestiary lists the monsters in place of a run. With --until-update=VERSION, that version stays
 * until an update is ready, and restarts into it.
 */
#include "game.h"

#include <glib/gstdio.h>

#define TABLE "data/encounters.ini"
#define CRIES "data/voice/ru/cries.ini"
#define SERVER "data/server.txt"
#define SAVE_FOLDER "plugins/MegaBlockSurvivors"
#define SAVE SAVE_FOLDER "/meta_progression.yml"

static gboolean in_russian(void)
{
    return g_strcmp0(g_getenv("OUTRIDER_LANG"), "ru") == 0;
}

#define SAY(text, english, russian, ...)                                                           \
    g_string_append_printf(text, in_russian() ? russian "\n" : english "\n", ##__VA_ARGS__)

static char *greet(GString *text)
{
    SAY(text, "Sample Game %s\nLanguage: English", "Пример игры %s\nЯзык: русский", GAME_VERSION);
    const char *token = g_getenv("OUTRIDER_TOKEN");
    g_autofree char *server = NULL;
    char *owner = NULL;
    if (token && g_file_get_contents(SERVER, &server, NULL, NULL))
        owner = account_owner(g_strstrip(server), token);
    if (owner)
        SAY(text, "Signed in as %s", "Вы вошли как %s", owner);
    else
        SAY(text, "Playing as a guest", "Вы играете как гость");
    return owner ? owner : g_strdup("guest");
}

static void list_monsters(GString *text, GKeyFile *table)
{
    SAY(text, "\nBestiary", "\nБестиарий");
    g_auto(GStrv) monsters = g_key_file_get_groups(table, NULL);
    for (GStrv monster = monsters; *monster; monster++) {
        g_autofree char *russian = g_key_file_get_string(table, *monster, "name_ru", NULL);
        SAY(text, "%s, levels %d to %d", "%s, уровни с %d по %d",
            in_russian() && russian ? russian : *monster,
            g_key_file_get_integer(table, *monster, "min_level", NULL),
            g_key_file_get_integer(table, *monster, "max_level", NULL));
    }
}

static void cry(GString *text, const char *monster)
{
    g_autoptr(GKeyFile) cries = g_key_file_new();
    if (!has_component("voice-ru") || !g_key_file_load_from_file(cries, CRIES, 0, NULL))
        return;
    g_autofree char *words = g_key_file_get_string(cries, "cries", monster, NULL);
    if (words)
        SAY(text, "It cries in Russian: “%s”", "Он кричит: «%s»", words);
}

static void meet(GString *text, GKeyFile *table, GRand *random)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    Encounter met = {0};
    if (!encounter_roll(table, period_at(g_date_time_get_hour(now)), random, &met))
        return;
    SAY(text, "\nA wild %s of level %d appears!", "\nВам встретился %s %d-го уровня!",
        met.monster[in_russian()], met.level);
    cry(text, met.monster[0]);
}

static gboolean reward(GString *text, const char *player, GRand *random, GError **error)
{
    g_autofree char *save = g_strdup("");
    if (g_file_test(SAVE, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&save, g_free);
        if (!g_file_get_contents(SAVE, &save, NULL, error))
            return FALSE;
    }
    Meta meta = meta_read(save, player);
    int earned = meta_finish_run(&meta, random);
    SAY(text, "Soul Echoes: +%d, %d unspent\nStarting HP: %d",
        "Эхо душ: +%d, в запасе %d\nНачальное здоровье: %d", earned, meta.soul_echoes,
        starting_hp(&meta));
    if (meta.hp_level < HP_LEVELS)
        SAY(text, "The next HP level costs %d", "Цена следующего уровня здоровья: %d",
            hp_level_cost(meta.hp_level + 1));

    g_autofree char *edited = meta_write(save, player, &meta);
    g_mkdir_with_parents(SAVE_FOLDER, 0777);
    return g_file_set_contents(SAVE, edited, -1, error);
}

static gboolean run(GString *text, gboolean bestiary, GError **error)
{
    g_autofree char *player = greet(text);
    g_autoptr(GKeyFile) table = g_key_file_new();
    if (!g_key_file_load_from_file(table, TABLE, G_KEY_FILE_NONE, error))
        return FALSE;
    if (bestiary) {
        list_monsters(text, table);
        return TRUE;
    }
    g_autoptr(GRand) random = g_rand_new();
    meet(text, table, random);
    return reward(text, player, random, error);
}

static char *update_line(void)
{
    g_autofree char *version = ready_update();
    if (!version)
        return NULL;
    GString *line = g_string_new(NULL);
    SAY(line, "Update ready: version %s", "Обновление готово: версия %s", version);
    return g_strchomp(g_string_free(line, FALSE));
}

static gboolean print(const char *text)
{
    return puts(text) >= 0 && fflush(stdout) == 0;
}

static gboolean restart_into_update(void)
{
    g_autofree char *line = NULL;
    while (!(line = update_line()))
        g_usleep(G_USEC_PER_SEC / 4);
    return print(line) && request_restart();
}

int main(int argc, char **argv)
{
    /* The launcher starts it in its own folder; a file manager may not. */
    g_autofree char *folder = g_path_get_dirname(argv[0]);
    if (!g_file_test(TABLE, G_FILE_TEST_EXISTS))
        g_chdir(folder);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const char *const *words = (const char *const *)argv;
    if (!run(text, g_strv_contains(words, "--bestiary"), &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    print(g_strchomp(text->str));
    /* The restarted game gets the same arguments, so the flag names the version that waits. */
    if (g_strv_contains(words, "--until-update=" GAME_VERSION))
        return restart_into_update() ? 0 : 1;
    const Screen screen = {"Sample Game " GAME_VERSION, text->str, update_line,
                           in_russian() ? "Обновить и перезапустить" : "Update and restart"};
    if (!g_strv_contains(words, "--text"))
        window_show(&screen);
    return 0;
}
