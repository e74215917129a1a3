/* The sample game: one wild encounter a run, and Soul Echoes that buy starting HP. */
#pragma once

#include <glib.h>

#define HP_LEVELS 4

typedef struct {
    char monster[2][64]; /* in English and in Russian */
    int level;
} Encounter;

/* "morning", "day", "evening" or "night". */
const char *period_at(int hour);
/* FALSE when the table has nothing for that period. */
gboolean encounter_roll(GKeyFile *table, const char *period, GRand *random, Encounter *encounter);

typedef struct {
    int soul_echoes;
    int hp_level; /* 0 to HP_LEVELS */
} Meta;

int hp_level_cost(int level);
int starting_hp(const Meta *meta);
/* Gives what the run earned, and buys the next HP level if that is now affordable. */
int meta_finish_run(Meta *meta, GRand *random);
/* The save's text is read and edited in place, so other players' entries stay as they are. */
Meta meta_read(const char *save, const char *player);
char *meta_write(const char *save, const char *player, const Meta *meta);

/* Whom the account server says the token belongs to, or NULL. */
char *account_owner(const char *server, const char *token);

gboolean has_component(const char *name);
/* The version that the launcher has downloaded, or NULL. */
char *ready_update(void);
/* After TRUE, the game quits, and the launcher updates and starts it. */
gboolean request_restart(void);

typedef struct {
    const char *title, *text;
    char *(*update_line)(void); /* NULL while there is nothing to say */
    const char *restart_label;
} Screen;

/* Returns when the window is closed; FALSE at once where there is no display. */
gboolean window_show(const Screen *screen);
