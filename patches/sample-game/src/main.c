/* Prints one run, and shows it in a window too unless there is no display or --text is given. */
#include "game.h"

#include <glib/gstdio.h>

#define TABLE "data/encounters.ini"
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

static gboolean meet(GString *text, GRand *random, GError **error)
{
    g_autoptr(GKeyFile) table = g_key_file_new();
    if (!g_key_file_load_from_file(table, TABLE, G_KEY_FILE_NONE, error))
        return FALSE;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    Encounter met = {0};
    if (encounter_roll(table, period_at(g_date_time_get_hour(now)), random, &met))
        SAY(text, "\nA wild %s of level %d appears!", "\nВам встретился %s %d-го уровня!",
            met.monster[in_russian()], met.level);
    return TRUE;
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

int main(int argc, char **argv)
{
    /* The launcher starts it in its own folder; a file manager may not. */
    g_autofree char *folder = g_path_get_dirname(argv[0]);
    if (!g_file_test(TABLE, G_FILE_TEST_EXISTS))
        g_chdir(folder);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GRand) random = g_rand_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *player = greet(text);
    if (!meet(text, random, &error) || !reward(text, player, random, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    if (fputs(text->str, stdout) >= 0)
        (void)fflush(stdout);
    if (!g_strv_contains((const char *const *)argv, "--text"))
        window_show("Sample Game " GAME_VERSION, g_strchomp(text->str));
    return 0;
}
