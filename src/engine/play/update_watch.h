/*
 * Checks for updates while a game runs, and downloads them, for a front end that does not do so
 * itself. It commits nothing, and on a metered link it only checks.
 */
#pragma once

#include "engine/launcher.h"

typedef struct UpdateWatch UpdateWatch;

/* Seconds from one check to the next: ten minutes, or what OUTRIDER_CHECK_SECONDS says. */
guint update_watch_interval(void);

/* Works in a thread of its own, first after one interval. */
UpdateWatch *update_watch_start(Launcher *launcher);
/* Cancels what is under way, and waits for that. What was downloaded is kept. Takes NULL. */
void update_watch_stop(UpdateWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UpdateWatch, update_watch_stop)
