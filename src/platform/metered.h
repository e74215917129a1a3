/* Whether the player pays for this connection by the byte. */
#pragma once

#include <glib.h>

/* By NetworkManager or Windows, which may take a moment. FALSE when the system does not know. */
gboolean connection_is_metered(void);
