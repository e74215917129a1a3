/* Whether the user's session has a bus. Without one, GIO would try to start a bus of its own. */
#pragma once

#include <glib.h>

gboolean session_bus_exists(void);
