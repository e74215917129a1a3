#include "platform/metered.h"

#include "platform/common.h"
#include "platform/posix/bus.h"

#define PATIENCE_MS 6000
#define NM_METERED_YES 1
#define NM_METERED_GUESS_YES 3 /* a phone's hotspot, or a modem */

static void ask(gpointer metered)
{
    static const BusService manager = {"org.freedesktop.NetworkManager",
                                       "/org/freedesktop/NetworkManager",
                                       "org.freedesktop.DBus.Properties"};
    g_autoptr(GDBusConnection) bus = bus_connect(G_BUS_TYPE_SYSTEM);
    g_autoptr(GVariant) answer =
        bus_call(bus, &manager, "Get", g_variant_new("(ss)", manager.name, "Metered"), "(v)",
                 G_DBUS_CALL_FLAGS_NO_AUTO_START);
    g_autoptr(GVariant) value = NULL;
    if (answer)
        g_variant_get(answer, "(v)", &value);
    if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32))
        *(gboolean *)metered = g_variant_get_uint32(value) == NM_METERED_YES ||
                               g_variant_get_uint32(value) == NM_METERED_GUESS_YES;
    if (bus)
        g_dbus_connection_close_sync(bus, NULL, NULL);
}

gboolean connection_is_metered(void)
{
    gboolean *shared = g_atomic_rc_box_new0(gboolean);
    gboolean metered = run_abandonable(ask, shared, NULL, PATIENCE_MS) && *shared;
    g_atomic_rc_box_release(shared);
    return metered;
}
