/* The user's settings for one game, and the values that each takes. */
#pragma once

#include "base/fail.h"

typedef enum {
    SETTING_LANGUAGE,      /* "en" or "ru"; unset follows the system */
    SETTING_SPEED_LIMIT,   /* bytes a second, as units_parse_size reads them */
    SETTING_PROXY,         /* an http, https or socks URL, or "none"; unset follows the system */
    SETTING_ARGUMENTS,     /* for the game; see launch_line.h */
    SETTING_WRAPPER,       /* a command that runs the game, such as "gamemoderun" */
    SETTING_LAUNCH_OPTION, /* the name of the one that was chosen last */
    SETTING_WHILE_PLAYING, /* what the window does: "stay", "minimize" or "close" */
    SETTING_METERED,       /* "true": always take the smallest download */
    SETTING_STRICT,        /* "true": refuse to update from an expired channel file */
    SETTING_STORE_BUDGET,  /* bytes kept for switching back, beyond the previous release */
    SETTING_COUNTING,      /* "false": send no reports for the studio's counts */
    SETTING_COUNT,
} Setting;

const char *setting_name(Setting setting);
/* SETTING_COUNT for no such name. */
Setting setting_find(const char *name);
/*
 * Puts the setting's own spelling of a typed text into *value: "true" for "Yes". NULL or a blank
 * text gives NULL, which is unset. FAIL_USAGE for a text that the setting does not take.
 */
MUST_CHECK gboolean setting_parse(Setting setting, const char *text, char **value, GError **error);
