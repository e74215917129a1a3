/*
 * One game as one user has it: the profile, the user's settings and the game's folder.
 *
 * Every operation of the engine takes a Launcher, blocks, and holds the folder's lock only while
 * it runs. A Launcher may be shared between threads. Making one reads two small files, and waits
 * for no network, keyring or scan.
 */
#pragma once

#include "base/clock.h"
#include "base/progress.h"
#include "engine/settings.h"
#include "format/profile.h"

typedef struct Launcher Launcher;

/*
 * With a NULL profile, takes OUTRIDER_PROFILE, or looks beside the program and in its data
 * folders. With a NULL dir, takes the remembered folder or the per-user default. FAIL_USAGE for a
 * missing or broken profile, and for settings that leave the folder or the proxy in doubt.
 */
Launcher *launcher_new(const char *profile_path, const char *dir, Clock clock, GError **error);
Launcher *launcher_ref(Launcher *launcher);
void launcher_unref(Launcher *launcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launcher, launcher_unref)

const Profile *launcher_profile(const Launcher *launcher);
/* Messages about the lines of the settings file that were skipped. */
const GPtrArray *launcher_warnings(const Launcher *launcher);
char *launcher_dir(Launcher *launcher);
/*
 * Whether the remembered folder has vanished, as on an unplugged drive. Until it is back or
 * launcher_set_dir has chosen one, whatever needs the folder fails with FAIL_DISK.
 */
gboolean launcher_dir_is_gone(Launcher *launcher);

/* As whatever locks the folder does first. TRUE if one was under way; its download is kept. */
gboolean launcher_end_background_run(Launcher *launcher, Progress *progress);

/* A new string; NULL when unset. */
char *launcher_setting(Launcher *launcher, Setting setting);
/* Checks and saves a value; NULL or "" unsets it. The next operation uses it. */
MUST_CHECK gboolean launcher_save_setting(Launcher *launcher, Setting setting, const char *text,
                                          GError **error);
/* The same, for this process only. */
MUST_CHECK gboolean launcher_override_setting(Launcher *launcher, Setting setting, const char *text,
                                              GError **error);

/* Switches this process to the language that is set, or else the system's. */
void launcher_apply_language(Launcher *launcher);
/* "en" or "ru": the language in use, which the game gets too. */
const char *launcher_language(Launcher *launcher);

/* What a path that the user typed names, as any other program would take it. */
char *launcher_absolute_path(const char *path, GError **error);
