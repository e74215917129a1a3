#include "platform/posix/bus.h"

#include "platform/posix/session_bus.h"

#define PATIENCE_MS 5000

GDBusConnection *bus_connect(GBusType type)
{
    if (type == G_BUS_TYPE_SESSION && !session_bus_exists())
        return NULL;
    g_autofree char *address = g_dbus_address_get_for_bus_sync(type, NULL, NULL);
    GDBusConnectionFlags flags = G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                 G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;
    return address ? g_dbus_connection_new_for_address_sync(address, flags, NULL, NULL, NULL)
                   : NULL;
}

GVariant *bus_call(GDBusConnection *bus, const BusService *service, const char *method,
                   GVariant *arguments, const char *answer, GDBusCallFlags flags)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(arguments);
    if (!bus)
        return NULL;
    return g_dbus_connection_call_sync(bus, service->name, service->path, service->interface,
                                       method, held, G_VARIANT_TYPE(answer), flags, PATIENCE_MS,
                                       NULL, NULL);
}
