/*
 * The shell over D-Bus. A bus or a service may never answer, so one thread makes every call. It
 * starts at the first request, and the Shell is shared with it.
 */
#include "platform/shell.h"

#include "platform/posix/bus.h"

#define PARTING_MS 2000
#define GNOME_INHIBIT_SUSPEND 4

static const BusService notifications = {"org.freedesktop.Notifications",
                                         "/org/freedesktop/Notifications",
                                         "org.freedesktop.Notifications"};
static const BusService gnome_session = {"org.gnome.SessionManager", "/org/gnome/SessionManager",
                                         "org.gnome.SessionManager"};
/* KDE's and Xfce's. */
static const BusService power_manager = {"org.freedesktop.PowerManagement",
                                         "/org/freedesktop/PowerManagement/Inhibit",
                                         "org.freedesktop.PowerManagement.Inhibit"};
static const BusService logind = {"org.freedesktop.login1", "/org/freedesktop/login1",
                                  "org.freedesktop.login1.Manager"};

struct Shell {
    char *entry, *name, *icon;
    GAsyncQueue *requests, *finished;
    guint notification; /* atomic; the last one's id, or 0 */

    /* The caller's. */
    void (*on_click)(gpointer user);
    gpointer user;
    gboolean started;

    /* The thread's. */
    GDBusConnection *bus;
    guint subscription;
    const BusService *inhibitor; /* the session's service that gave `cookie`, or NULL */
    guint cookie;
    GUnixFDList *logind_lock;
    gboolean shows_progress;
};

typedef struct Request {
    void (*serve)(Shell *shell, const struct Request *request); /* NULL ends the thread */
    TaskbarState state;
    guint percent;
    char *text;
} Request;

static void shell_clear(gpointer data)
{
    Shell *shell = data;
    g_free(shell->entry);
    g_free(shell->name);
    g_free(shell->icon);
    g_async_queue_unref(shell->requests);
    g_async_queue_unref(shell->finished);
}

static void shell_unref(gpointer shell)
{
    g_atomic_rc_box_release_full(shell, shell_clear);
}

/* Unity's signal, which KDE, Ubuntu's dock, Dash to Dock and Plank heed. */
static void serve_progress(Shell *shell, const Request *request)
{
    shell->shows_progress = request->state != TASKBAR_NONE;
    if (!shell->bus)
        return;
    g_autofree char *uri = g_strdup_printf("application://%s.desktop", shell->entry);
    GVariant *update = g_variant_new_parsed(
        "(%s, {'progress': <%d>, 'progress-visible': <%b>, 'urgent': <%b>})", uri,
        request->percent / 100.0, shell->shows_progress, request->state == TASKBAR_FAILED);
    g_dbus_connection_emit_signal(shell->bus, NULL, "/org/outrider/Launcher",
                                  "com.canonical.Unity.LauncherEntry", "Update", update, NULL);
}

static gboolean inhibit_session(Shell *shell, const BusService *service, GVariant *arguments)
{
    g_autoptr(GVariant) answer =
        bus_call(shell->bus, service, "Inhibit", arguments, "(u)", G_DBUS_CALL_FLAGS_NO_AUTO_START);
    if (!answer)
        return FALSE;
    g_variant_get(answer, "(u)", &shell->cookie);
    shell->inhibitor = service;
    return TRUE;
}

/* "idle", as "sleep" would also refuse the player's own command. */
static void inhibit_logind(Shell *shell, const char *reason)
{
    g_autoptr(GDBusConnection) bus = bus_connect(G_BUS_TYPE_SYSTEM);
    if (!bus)
        return;
    g_autoptr(GVariant) answer = g_dbus_connection_call_with_unix_fd_list_sync(
        bus, logind.name, logind.path, logind.interface, "Inhibit",
        g_variant_new("(ssss)", "idle", shell->name, reason, "block"), NULL,
        G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, &shell->logind_lock, NULL, NULL);
    if (!answer)
        g_info("desktop: nothing here keeps the computer awake");
    g_dbus_connection_close_sync(bus, NULL, NULL);
}

static void serve_awake(Shell *shell, const Request *request)
{
    const BusService *held = g_steal_pointer(&shell->inhibitor);
    g_autoptr(GVariant) answer =
        held ? bus_call(shell->bus, held, held == &gnome_session ? "Uninhibit" : "UnInhibit",
                        g_variant_new("(u)", shell->cookie), "()", G_DBUS_CALL_FLAGS_NO_AUTO_START)
             : NULL;
    if (held && !answer)
        g_info("desktop: %s did not hear that the download is over", held->name);
    g_clear_object(&shell->logind_lock);

    const char *reason = request->text;
    if (reason &&
        !inhibit_session(shell, &gnome_session,
                         g_variant_new("(susu)", shell->entry, 0, reason, GNOME_INHIBIT_SUSPEND)) &&
        !inhibit_session(shell, &power_manager, g_variant_new("(ss)", shell->name, reason)))
        inhibit_logind(shell, reason);
}

/* On the main loop. */
static void on_action(GDBusConnection *bus, const char *sender, const char *path,
                      const char *interface, const char *name, GVariant *arguments, gpointer data)
{
    Shell *shell = data;
    guint id = 0;
    if (g_variant_is_of_type(arguments, G_VARIANT_TYPE("(us)")))
        g_variant_get(arguments, "(us)", &id, NULL);
    if (id && id == (guint)g_atomic_int_get(&shell->notification) && shell->on_click)
        shell->on_click(shell->user);
}

static void serve_notification(Shell *shell, const Request *request)
{
    guint id = g_atomic_int_get(&shell->notification);
    g_autoptr(GVariant) answer = NULL;
    if (request->text) {
        g_autofree char *body = g_markup_escape_text(request->text, -1);
        const char *const actions[] = {shell->subscription ? "default" : NULL, shell->name, NULL};
        GVariant *hints = g_variant_new_parsed("{'desktop-entry': <%s>}", shell->entry);
        answer = bus_call(shell->bus, &notifications, "Notify",
                          g_variant_new("(susss^as@a{sv}i)", shell->name, id, shell->icon,
                                        shell->name, body, actions, hints, -1),
                          "(u)", G_DBUS_CALL_FLAGS_NONE);
    } else if (id) {
        answer = bus_call(shell->bus, &notifications, "CloseNotification", g_variant_new("(u)", id),
                          "()", G_DBUS_CALL_FLAGS_NO_AUTO_START);
    }
    id = 0;
    if (answer && request->text)
        g_variant_get(answer, "(u)", &id);
    g_atomic_int_set(&shell->notification, id);
}

static void serve_clicks(Shell *shell, const Request *request)
{
    if (shell->bus && !shell->subscription)
        shell->subscription = g_dbus_connection_signal_subscribe(
            shell->bus, notifications.name, notifications.interface, "ActionInvoked",
            notifications.path, NULL, G_DBUS_SIGNAL_FLAGS_NONE, on_action,
            g_atomic_rc_box_acquire(shell), shell_unref);
}

static gpointer serve_requests(gpointer data)
{
    Shell *shell = data;
    shell->bus = bus_connect(G_BUS_TYPE_SESSION);
    for (;;) {
        g_autofree Request *request = g_async_queue_pop(shell->requests);
        if (!request->serve)
            break;
        request->serve(shell, request);
        g_free(request->text);
    }
    if (shell->shows_progress)
        serve_progress(shell, &(Request){0});
    serve_awake(shell, &(Request){0});
    if (shell->subscription)
        g_dbus_connection_signal_unsubscribe(shell->bus, shell->subscription);
    if (shell->bus && g_dbus_connection_flush_sync(shell->bus, NULL, NULL))
        g_dbus_connection_close_sync(shell->bus, NULL, NULL);
    g_clear_object(&shell->bus);
    g_async_queue_push(shell->finished, shell);
    shell_unref(shell);
    return NULL;
}

static void send_request(Shell *shell, Request request)
{
    g_async_queue_push(shell->requests, g_memdup2(&request, sizeof request));
    if (!shell->started)
        g_thread_unref(g_thread_new("shell", serve_requests, g_atomic_rc_box_acquire(shell)));
    shell->started = TRUE;
}

Shell *shell_new(const ShellOptions *options)
{
    Shell *shell = g_atomic_rc_box_new(Shell);
    *shell = (Shell){
        .entry = g_strdup(options->entry),
        .name = g_strdup(options->name),
        .icon = g_utf8_make_valid(options->icon ? options->icon : options->entry, -1),
        .requests = g_async_queue_new(),
        .finished = g_async_queue_new(),
        .on_click = options->on_click,
        .user = options->user,
    };
    return shell;
}

void shell_free(Shell *shell)
{
    shell->on_click = NULL;
    if (shell->started) {
        send_request(shell, (Request){0});
        g_async_queue_timeout_pop(shell->finished, (guint64)PARTING_MS * 1000);
    }
    shell_unref(shell);
}

void shell_show_progress(Shell *shell, TaskbarState state, guint percent)
{
    send_request(shell, (Request){serve_progress, state, percent});
}

void shell_keep_awake(Shell *shell, const char *reason)
{
    send_request(shell, (Request){serve_awake, .text = g_strdup(reason)});
}

void shell_notify(Shell *shell, const char *text)
{
    if (text && shell->on_click)
        send_request(shell, (Request){serve_clicks});
    send_request(shell, (Request){serve_notification, .text = g_strdup(text)});
}

guint shell_notification_milliseconds(void)
{
    return 0;
}
