/* The .desktop files of Linux desktops, for the menu and for autostart. */
#pragma once

#include "platform/system.h"

/* An application that runs `arguments`. */
GKeyFile *desktop_entry_new(const char *name, const char *const *arguments);
/* The value for an Exec key. */
char *desktop_entry_command(const char *const *arguments);
/* Such as ~/.local/share/FOLDER/NAME.desktop. */
char *desktop_entry_path(UserFolder kind, const char *folder, const char *name);
/* Makes the folder too. */
MUST_CHECK gboolean desktop_entry_save(GKeyFile *entry, const char *path, GError **error);
