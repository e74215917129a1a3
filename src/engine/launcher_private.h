/* What a Launcher offers to the rest of the engine, and not to front ends. */
#pragma once

#include "account/accounts.h"
#include "engine/launcher.h"
#include "format/root.h"
#include "install/install.h"
#include "platform/system.h"

/* A path in one of this game's per-user folders, which may not exist. A NULL name is the folder. */
char *launcher_user_path(const Launcher *launcher, UserFolder kind, const char *name);

/* Absolute, with links resolved. */
const char *launcher_profile_path(const Launcher *launcher);
/* The game's folder when the command line names none. NULL if the settings cannot be read. */
char *launcher_usual_dir(Launcher *launcher);

Install *launcher_open_install(Launcher *launcher, InstallMode mode, Progress *progress,
                               GError **error);
/* Takes the lock if it is free, and else only looks. */
Install *launcher_open_install_if_free(Launcher *launcher, Progress *progress, GError **error);
/* Takes the lock, or only looks where this user may not write. FAIL_BUSY when it is taken. */
Install *launcher_open_install_to_read(Launcher *launcher, Progress *progress, GError **error);

/* The install's metadata. Without its lock a value is kept in memory, until a save that has it. */
GBytes *launcher_metadata(Launcher *launcher, const Install *install, const char *name);
MUST_CHECK gboolean launcher_save_metadata(Launcher *launcher, Install *install, const char *name,
                                           GBytes *value, GError **error);

/* 0 until a mirror has answered: a wrong clock here must not declare a release unsupported. */
gint64 launcher_server_time(Launcher *launcher);
void launcher_set_server_time(Launcher *launcher, gint64 now);
/* This machine's time, by the launcher's clock. */
gint64 launcher_now(const Launcher *launcher);

/* Marks this as the background run, which makes way for all others. Before any thread starts. */
void launcher_go_to_background(Launcher *launcher);
gboolean launcher_is_in_background(const Launcher *launcher);
/* FALSE for a second install, named by --dir. */
gboolean launcher_uses_usual_dir(Launcher *launcher);

/* 1 for a game that has been started, and -1 when it has ended or is no longer watched. */
void launcher_count_games(Launcher *launcher, int change);

Http *launcher_http(const Launcher *launcher);
Accounts *launcher_sessions(const Launcher *launcher);

/* Uses another folder, and remembers it unless the command line had named a different one. */
MUST_CHECK gboolean launcher_remember_dir(Launcher *launcher, const char *dir, GError **error);
/* Comes before install_remove, so that the emptied folder is not taken for an unplugged one. */
void launcher_expect_empty_dir(Launcher *launcher);
gboolean launcher_setting_is_on(Launcher *launcher, Setting setting);
guint64 launcher_setting_size(Launcher *launcher, Setting setting, guint64 unset);
