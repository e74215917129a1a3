/* Blocking calls on D-Bus. Only the window links this, as it brings GIO with it. */
#pragma once

#include <gio/gio.h>

typedef struct {
    const char *name, *path, *interface;
} BusService;

/* A connection of the caller's own, or NULL where there is no such bus. */
GDBusConnection *bus_connect(GBusType type);
/* NULL for no answer of the type `answer` within a few seconds, and for a NULL bus. */
GVariant *bus_call(GDBusConnection *bus, const BusService *service, const char *method,
                   GVariant *arguments, const char *answer, GDBusCallFlags flags);
