#include "engine/background/run.h"
#include "engine/desktop.h"
#include "engine/log.h"
#include "engine/menu_entry.h"
#include "gui/desktop_link.h"
#include "gui/model/model_play_request.h"
#include "gui/theme.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"
#include "gui/window.h"
#include "term/call.h"
#include "term/exit.h"
#include "term/term.h"

#include <openssl/crypto.h>
#include <stdlib.h>

/* How long a closed window waits for jobs that change nothing on disk. */
#define PARTING_MILLISECONDS 2000

static const Program program = {
    .name = "outrider",
    .summary = N_("Update a game, sign in and play"),
    .description = N_("Opens the launcher's window. It installs the game or brings it up to date, "
                      "and starts it. A second launch raises the window that is already open."),
    .options =
        (const Option[]){
            {"profile", "FILE", N_("The game's profile, in place of the one beside the program")},
            {"dir", "DIR", N_("The game's folder, in place of the remembered one")},
            {"play", NULL, N_("Update and start the game with no click")},
            {"background", NULL,
             N_("Update with no window, as the setting background-updates has the system do")},
            {0},
        },
    .examples = "outrider\noutrider --play\noutrider --profile outrider.ini --dir ~/Games/beta",
};

static void run_main_loop_once(void)
{
    g_main_context_iteration(NULL, TRUE);
}

static void set_flag(gpointer flag)
{
    *(gboolean *)flag = TRUE;
}

/* Whoever double-clicked has no terminal to read the reason in. TRUE for Retry. */
static gboolean show_failure(const char *message)
{
    theme_apply(NULL);
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RESOURCE("ui/failure.ui"));
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    scale_window(window);
    gboolean retry = FALSE;
    gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "message")), message);
    g_signal_connect_swapped(gtk_builder_get_object(builder, "retry"), "clicked",
                             G_CALLBACK(set_flag), &retry);
    theme_await_fonts();
    gtk_window_present(window);
    while (!retry && gtk_widget_get_visible(GTK_WIDGET(window)))
        run_main_loop_once();
    gtk_window_destroy(window);
    return retry;
}

typedef struct {
    const WindowClaim *claim;
    OutriderController *controller;
    GtkWindow *window;
} Listener;

static void on_second_launch(Listener *listener)
{
    if (window_claim_take_play_request(listener->claim))
        model_request_play(outrider_controller_edit(listener->controller));
    gtk_window_present(listener->window);
}

static GFileMonitor *listen_for_second_launch(Listener *listener)
{
    if (!window_claim_doorbell(listener->claim))
        return NULL;
    g_autoptr(GFile) folder = g_file_new_for_path(window_claim_doorbell(listener->claim));
    GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
    if (monitor)
        g_signal_connect_swapped(monitor, "changed", G_CALLBACK(on_second_launch), listener);
    return monitor;
}

/* A game that starts at once can hide the window before it has drawn. */
static void wait_for_first_frame(GtkWindow *window, const Model *model)
{
    gboolean drawn = FALSE;
    g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(GTK_WIDGET(window)));
    gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &drawn);
    while (!drawn && model->games == 0 && !model->stopping)
        run_main_loop_once();
    g_signal_handler_disconnect(clock, handler);
}

/* A commit and the renewal of a session are always seen through; a keyring that hangs is not. */
static void wait_for_jobs(const Model *model, Launcher *launcher)
{
    gboolean late = FALSE;
    guint deadline = g_timeout_add_once(PARTING_MILLISECONDS, set_flag, &late);
    while (model->work || (model->jobs->len > 0 && !late))
        run_main_loop_once();
    launcher_finish_renewals(launcher);
    if (model->jobs->len > 0)
        _Exit(EXIT_SUCCESS);
    if (!late)
        g_source_remove(deadline);
}

/* Takes the claim, and gives it up as the window closes, so that the next one opens at once. */
static void run_window(Launcher *launcher, WindowClaim *claim, gboolean play)
{
    g_autoptr(OutriderController) controller = outrider_controller_new(launcher);
    const Model *model = outrider_controller_model(controller);
    if (play) {
        outrider_controller_edit(controller)->opened_to_play = TRUE;
        model_request_play(outrider_controller_edit(controller));
    }
    outrider_controller_start(controller);
    theme_apply(launcher_profile(launcher)->accent);
    GtkWindow *window = outrider_window_new(controller);
    Listener listener = {claim, controller, window};
    GFileMonitor *doorbell = listen_for_second_launch(&listener);
    theme_await_fonts();
    gtk_window_present(window);
    /* Whoever rang while the window was being made was not heard. */
    if (doorbell && window_claim_take_play_request(claim))
        model_request_play(outrider_controller_edit(controller));
    wait_for_first_frame(window, model);
    model_run(outrider_controller_edit(controller), job_new(JOB_CONFIRM_START, NULL));
    OutriderDesktopLink *link = outrider_desktop_link_new(window, controller);
    while (!model->stopping)
        run_main_loop_once();

    if (doorbell)
        g_signal_handlers_disconnect_by_data(doorbell, &listener);
    g_clear_object(&doorbell);
    window_claim_free(claim);
    wait_for_jobs(model, launcher);
    g_object_unref(link);
    gtk_window_destroy(window);
}

/* Gives the exit code. *retry says that the launcher could not start, and is to be tried again. */
static int open_launcher(const Call *call, gboolean *retry)
{
    *retry = FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(WindowClaim) claim = NULL;
    const char *dir = call_value(call, "dir");
    g_autoptr(Launcher) launcher =
        launcher_new(call_value(call, "profile"), dir, clock_system, &error);
    if (launcher) {
        launcher_apply_language(launcher);
        claim = window_claim_take(launcher, dir, call_has(call, "play"));
        if (!claim)
            return EXIT_SUCCESS;
        launcher_start_log(launcher);
    }

    g_autofree char *name = launcher ? menu_entry_name(launcher) : g_strdup(program.name);
    if (!gtk_is_initialized())
        g_set_prgname(name);
    gboolean has_display = gtk_is_initialized() || theme_start_gtk();
    if (launcher && !has_display)
        g_set_error(&error, FAIL_DOMAIN, FAIL_OTHER,
                    _("There is no display to open the window on. Use outrider-cli instead."));
    if (!error) {
        run_window(launcher, g_steal_pointer(&claim), call_has(call, "play"));
        return EXIT_SUCCESS;
    }
    g_printerr("%s: %s\n", program.name, error->message);
    *retry = has_display && show_failure(error->message);
    return exit_code_for(error);
}

static int update_in_background(const Call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Launcher) launcher =
        launcher_new(call_value(call, "profile"), call_value(call, "dir"), clock_system, &error);
    if (launcher) {
        launcher_apply_language(launcher);
        launcher_start_log(launcher);
    }
    if (launcher && background_run(launcher, &error))
        return EXIT_SUCCESS;
    g_printerr("%s: %s\n", program.name, error->message);
    return exit_code_for(error);
}

int main(int argc, char **argv)
{
    /*
     * GLib decides once, at its first message, whether templates are ever translated: never, if the
     * program is in English by then. Asking before the language is set up leaves that open.
     */
    g_dgettext(GETTEXT_PACKAGE, "");
    /* GLib's workers end in their own time, which OpenSSL's clean-up at exit would race with. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
    /* A game that opens its launcher passes these on, and no browser or installer may get them. */
    g_unsetenv("OUTRIDER_TOKEN");
    g_unsetenv("OUTRIDER_TOKEN_FILE");

    int exit_code = EXIT_SUCCESS;
    g_autoptr(Call) call = term_start(&program, argc, argv, &exit_code);
    if (!call)
        return exit_code;
    if (call_has(call, "background"))
        return update_in_background(call);

    gboolean retry = TRUE;
    while (retry)
        exit_code = open_launcher(call, &retry);
    return exit_code;
}
