/*
 * A Linux bundle's entry in the desktop's menu. It starts the stub, so it outlasts self-updates,
 * and desktops hide it once the bundle is deleted. Installers give other launchers theirs.
 */
#pragma once

#include "engine/launcher.h"

typedef enum {
    MENU_ENTRY_IMPOSSIBLE, /* this is no Linux bundle */
    MENU_ENTRY_NEW,        /* absent, and never offered yet */
    MENU_ENTRY_ABSENT,
    MENU_ENTRY_PRESENT,
} MenuEntryState;

/* Without ".desktop". A window has to bear it for the taskbar to know whose it is. */
char *menu_entry_name(Launcher *launcher);
/* Also mends an entry whose bundle has been moved. `icon` is a PNG, for a profile that has none. */
MenuEntryState menu_entry_look(Launcher *launcher, GBytes *icon);
void menu_entry_mark_offered(Launcher *launcher);
MUST_CHECK gboolean menu_entry_add(Launcher *launcher, GBytes *icon, GError **error);
MUST_CHECK gboolean menu_entry_remove(Launcher *launcher, GError **error);
