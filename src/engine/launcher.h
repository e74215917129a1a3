/*
 * One game as one user has it: the profile, the user's settings and the game's folder.
 *
 * Every operation of the engine takes a Launcher, blocks, and holds the folder's lock only while
 * it runs. A Launcher may be shared between threads. Making one reads two small files, and waits
 * for no network, keyring or scan.
 */
#pragma once

#include "base/progress.h"
#include "format/profile.h"

typedef struct Launcher Launcher;

/*
 * With a NULL profile, takes OUTRIDER_PROFILE, or looks beside the program and in its data
 * folders. With a NULL dir, takes the remembered folder or the per-user default. FAIL_USAGE for a
 * missing or broken profile.
 */
Launcher *launcher_new(const char *profile_path, const char *dir, GError **error);
Launcher *launcher_ref(Launcher *launcher);
void launcher_unref(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_unref)

const Profile *launcher_profile(Launcher *launcher);
char *launcher_dir(Launcher *launcher);
/*
 * Uses and remembers another folder, and moves nothing. A folder that already holds the game is
 * adopted by the next update. FAIL_USAGE when it is no folder, or holds another game.
 */
MUST_CHECK gboolean launcher_set_dir(Launcher *launcher, const char *dir, GError **error);

typedef enum {
    SETTING_LANGUAGE,      /* "en" or "ru"; unset follows the system */
    SETTING_SPEED_LIMIT,   /* bytes a second, as units_parse_size reads them */
    SETTING_PROXY,         /* an http, https or socks URL, or "none"; unset follows the system */
    SETTING_ARGUMENTS,     /* for the game, quoted as in a shell */
    SETTING_WRAPPER,       /* a command that runs the game, such as "gamemoderun" */
    SETTING_WHILE_PLAYING, /* what the window does: "stay", "minimize" or "close" */
    SETTING_METERED,       /* "true": always take the smallest download */
    SETTING_STRICT,        /* "true": refuse to update from an expired channel file */
    SETTING_STORE_BUDGET,  /* bytes kept for switching back, beyond the previous release */
    SETTING_COUNT,
} Setting;

const char *setting_name(Setting setting);
/* A new string; NULL when unset. */
char *launcher_setting(Launcher *launcher, Setting setting);
/* Checks and saves a value; NULL or "" unsets it. The next operation uses it. */
MUST_CHECK gboolean launcher_save_setting(Launcher *launcher, Setting setting, const char *value,
                                          GError **error);
/* The same, for this process only. */
MUST_CHECK gboolean launcher_override_setting(Launcher *launcher, Setting setting,
                                              const char *value, GError **error);

/* Switches this process to the language that is set, or else the system's. */
void launcher_apply_language(Launcher *launcher);
/* "en" or "ru": the language in use, which the game gets too. */
const char *launcher_language(Launcher *launcher);

/* What a path that the user typed names, as any other program would take it. */
char *launcher_absolute_path(const char *path, GError **error);

/* From now on GLib's log also goes to this game's log file, which launcher_report includes. */
void launcher_start_log(Launcher *launcher);
/* Writes one redacted text file for a bug report. */
MUST_CHECK gboolean launcher_report(Launcher *launcher, const char *path, GError **error);
