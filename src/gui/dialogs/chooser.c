#include "gui/dialogs/chooser.h"

#include "engine/desktop.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/theme.h"

typedef struct {
    const char *title;
    JobKind job;
    gboolean makes_room; /* the game gets a folder of its own inside one that is in use */
} Purpose;

static const Purpose purposes[] = {
    [CHOOSE_INSTALL_FOLDER] = {N_("Choose where to install the game"), JOB_SET_DIR, TRUE},
    [CHOOSE_EXISTING_INSTALL] = {N_("Choose the folder that holds the game"), JOB_SET_DIR, FALSE},
    [CHOOSE_FOLDER_TO_MOVE_TO] = {N_("Choose where to move the game"), JOB_MOVE, TRUE},
    [CHOOSE_REPORT_FILE] = {N_("Save a report"), JOB_REPORT, FALSE},
};

static void on_response(GtkFileChooser *dialog, int response, OutriderController *controller)
{
    const Purpose *purpose = g_object_get_data(G_OBJECT(dialog), "purpose");
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(dialog) : NULL;
    const char *picked = file ? g_file_peek_path(file) : NULL;
    if (picked) {
        Launcher *launcher = outrider_controller_launcher(controller);
        g_autofree char *path =
            purpose->makes_room ? desktop_folder_for_game(launcher, picked) : g_strdup(picked);
        Model *model = outrider_controller_edit(controller);
        model_show_dialog(model, DIALOG_NONE);
        if (purpose == &purposes[CHOOSE_INSTALL_FOLDER]) {
            model_choose_folder(model, path);
        } else {
            Job *job = job_new(purpose->job, path);
            job->expects_game = purpose == &purposes[CHOOSE_EXISTING_INSTALL];
            model_run(model, job);
        }
    }
    g_object_unref(dialog);
}

void chooser_open(GtkWindow *window, OutriderController *controller, ChooserKind kind)
{
    gboolean saving = kind == CHOOSE_REPORT_FILE;
    GObject *stock_theme = theme_borrow_stock();
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        _(purposes[kind].title), window,
        saving ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        saving ? _("Save") : _("Choose"), _("Cancel"));
    if (saving) {
        g_autofree char *name =
            g_strconcat(outrider_controller_profile(controller)->id, "-report.txt", NULL);
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
    }
    g_object_set_data_full(G_OBJECT(dialog), "theme", stock_theme, g_object_unref);
    g_object_set_data(G_OBJECT(dialog), "purpose", (gpointer)&purposes[kind]);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), controller, 0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
