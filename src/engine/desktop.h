/* What the window needs of the desktop around it. None of it needs D-Bus. */
#pragma once

#include "engine/launcher.h"

/* The right to be the one window of a game. The system drops it with the process. */
typedef struct WindowClaim WindowClaim;

/*
 * `dir` is the folder named on the command line, or NULL; each has a window of its own. Gives NULL
 * when another process has the claim, after asking that one to come forward, and to `play`.
 */
WindowClaim *window_claim_take(Launcher *launcher, const char *dir, gboolean play);
/* A folder in which something changes when a later process asks; NULL if none could be made. */
const char *window_claim_doorbell(const WindowClaim *claim);
/* Whether a later process has asked to play since the last call. */
gboolean window_claim_take_play_request(const WindowClaim *claim);
void window_claim_free(WindowClaim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WindowClaim, window_claim_free)
/* Whether any window of this game is open, whatever its folder. */
gboolean window_is_open(Launcher *launcher);

/* Sets a variable that the user has not, and keeps it from the game. Before any thread starts. */
void desktop_prefer(const char *variable, const char *value);
/* Puts this thread behind the window and the game for the CPU. It must never start the game. */
void desktop_yield_thread(void);
/* Shows an http(s) address in the browser, or a folder in the file manager. Does not wait. */
MUST_CHECK gboolean desktop_show(const char *address_or_folder, GError **error);
/* The screen's resolution, where 96 is 100%; 0 when only GTK knows it. */
int desktop_dpi(void);
/* Whether SETTING_WRAPPER means anything here. */
gboolean desktop_has_wrappers(void);
/* Where the game goes when the player picks a folder: that one if it is empty, else one inside. */
char *desktop_folder_for_game(Launcher *launcher, const char *picked);
