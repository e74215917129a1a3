#include "platform/posix/session_bus.h"

#include "platform/fs.h"

gboolean session_bus_exists(void)
{
    const char *address = g_getenv("DBUS_SESSION_BUS_ADDRESS");
    if (address)
        return *address != '\0';
    const char *runtime = g_getenv("XDG_RUNTIME_DIR");
    g_autofree char *socket = runtime ? g_build_filename(runtime, "bus", NULL) : NULL;
    return socket && fs_type(socket) != FS_ABSENT;
}
