#include "gui/dialogs/question.h"

#include "base/units.h"
#include "engine/exit_code.h"
#include "gui/dialogs/dialog.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_set_aside.h"
#include "gui/model/model_stop_game.h"
#include "gui/widgets/launch_options.h"
#include "gui/widgets/widgets.h"

#define MAX_NAMED_FILES 4
#define MAX_PATH_CHARACTERS 40
#define SUPPORT_LINK "support" /* its key in the profile's [links] */
#define WORD_JOINER "\u2060"

typedef struct {
    const char *title;
    const char *yes;                  /* what Enter presses */
    const char *other, *other_action; /* a second way on; may be NULL */
    JobKind job;                      /* what yes does */
    gboolean dangerous;
} Question;

static const Question questions[] = {
    [DIALOG_ACCOUNT] = {N_("Account"), N_("Sign out"), N_("Use another account"), "win.sign-in",
                        JOB_SIGN_OUT},
    [DIALOG_CANCEL_INSTALL] = {N_("Cancel the install?"), N_("Delete the download"), N_("Keep it"),
                               "win.dismiss", JOB_CANCEL_INSTALL, TRUE},
    [DIALOG_DELETE_SET_ASIDE] = {N_("Delete for good?"), N_("Delete"), NULL, NULL,
                                 JOB_DELETE_SET_ASIDE, TRUE},
    [DIALOG_REPAIR] = {N_("Repair the game?"), N_("Repair"), NULL, NULL, JOB_REPAIR},
    [DIALOG_CRASH] = {N_("The game closed unexpectedly"), N_("Verify and repair"),
                      N_("Save a report…"), "win.report", JOB_REPAIR},
    [DIALOG_NO_ACCOUNT_SERVER] = {N_("Sign-in is not available"), N_("Play without signing in"),
                                  N_("Retry"), "win.play", JOB_LAUNCH},
    [DIALOG_ROLLBACK] = {N_("Roll back the game?"), N_("Roll back"), NULL, NULL, JOB_ROLLBACK},
    [DIALOG_STOP_GAME] = {N_("Stop the game?"), N_("Stop the game"), NULL, NULL, JOB_STOP_GAME,
                          TRUE},
    [DIALOG_UNINSTALL] = {N_("Uninstall the game?"), N_("Uninstall"), NULL, NULL, JOB_UNINSTALL,
                          TRUE},
};

struct _OutriderQuestion {
    GtkBox parent;
    OutriderController *controller;
    const Question *question;
    OutriderDialog *dialog;
    GtkLabel *text, *outcome;
    GtkWidget *support;
    GtkButton *yes, *other, *cancel;
};

G_DEFINE_FINAL_TYPE(OutriderQuestion, outrider_question, GTK_TYPE_BOX)

/* The end of a path tells most about it. */
static char *short_path(const char *path)
{
    g_autofree char *text = g_strdelimit(g_utf8_make_valid(path, -1), "\r\n", ' ');
    glong excess = g_utf8_strlen(text, -1) - MAX_PATH_CHARACTERS;
    return excess > 1 ? g_strconcat("…" WORD_JOINER, g_utf8_offset_to_pointer(text, excess), NULL)
                      : g_steal_pointer(&text);
}

static char *explain_repair(const Model *model)
{
    guint count = model_changed_files(model);
    GString *text = g_string_new(_("These files differ from the release:"));
    for (guint i = 0; i < MIN(count, MAX_NAMED_FILES); i++) {
        g_autofree char *path = short_path(model->status->changed[i]);
        g_string_append_printf(text, "\n•\u00a0%s", path);
    }
    if (count > MAX_NAMED_FILES) {
        g_string_append_c(text, '\n');
        g_string_append_printf(text, P_("and %u more", "and %u more", count - MAX_NAMED_FILES),
                               count - MAX_NAMED_FILES);
    }
    g_string_append_printf(
        text, "\n\n%s",
        _("A mod or a save can be the reason, and then nothing is wrong. A repair "
          "brings back the originals and sets your copies aside, where the "
          "settings list them."));
    return g_string_free(text, FALSE);
}

static char *explain_deletion(const Model *model)
{
    if (!model->to_delete) {
        g_autofree char *summary = model_set_aside_summary(model);
        return g_strdup_printf(_("Everything that was set aside (%s) will be deleted. It may hold "
                                 "the only copy of a save or a mod, and cannot be brought back."),
                               summary);
    }
    const SetAside *file = model_find_set_aside(model, model->to_delete);
    g_autofree char *path = short_path(file->path);
    return g_strdup_printf(_("“%s” (%s) will be deleted. It may be the only copy of a save or a "
                             "mod, and cannot be brought back."),
                           path, units_size(file->size).text);
}

static char *explain_crash(const Model *model)
{
    const char *cause = exit_code_explain(model->crash_code);
    return g_strdup_printf(_("It stopped with error code %s just after it started. %s\n\nIf it "
                             "happens again, save a report and send it to the developers."),
                           exit_code_text(model->crash_code).text,
                           cause ? cause : _("A file may be damaged, so try a repair."));
}

static char *explain(const Model *model)
{
    switch (model->dialog) {
    case DIALOG_ACCOUNT:
        return g_strdup_printf(_("You are signed in as %s."), model_user(model));
    case DIALOG_CANCEL_INSTALL:
        return g_strdup(_("What has been downloaded so far will be deleted. Your own files are "
                          "kept, and you can install the game at any time."));
    case DIALOG_DELETE_SET_ASIDE:
        return explain_deletion(model);
    case DIALOG_REPAIR:
        return explain_repair(model);
    case DIALOG_CRASH:
        return explain_crash(model);
    case DIALOG_STOP_GAME:
        return g_strdup(
            _("Use this when the game hangs. It closes at once, and whatever it has not "
              "saved is lost."));
    case DIALOG_NO_ACCOUNT_SERVER:
        return g_strdup_printf("%s\n\n%s", model->form.note,
                               _("You can start the game anyway, but its online features will "
                                 "not work."));
    case DIALOG_ROLLBACK:
        return g_strdup_printf(_("The game will go back to version %s, and stay there until you "
                                 "return to the latest. Your saves are kept. A game file that you "
                                 "have changed is set aside if that version has another."),
                               model->status->previous);
    default:
        return g_strdup_printf(
            _("The game's files in %s will be removed. Your saves, settings "
              "and mods are kept, and so are files that you have changed or that "
              "were set aside."),
            model->status->dir);
    }
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderQuestion *self = OUTRIDER_QUESTION(widget);
    Model *model = outrider_controller_edit(self->controller);
    JobKind kind = self->question->job;
    /* A second Enter may come before the dialog has gone. */
    if (self->question != &questions[model->dialog])
        return;
    if (kind == JOB_DELETE_SET_ASIDE) {
        model_delete_set_aside(model);
    } else if (kind == JOB_STOP_GAME) {
        model_show_dialog(model, DIALOG_NONE);
        model_stop_game(model);
    } else if (kind == JOB_REPAIR) {
        model_repair(model);
    } else {
        model_show_dialog(model, DIALOG_NONE);
        if (kind == JOB_LAUNCH)
            model_play(model, FALSE);
        else
            model_run(model, job_new(kind, NULL));
    }
}

static gboolean grab_focus(GtkWidget *widget)
{
    OutriderQuestion *self = OUTRIDER_QUESTION(widget);
    /* A stray Enter must not destroy what no download can bring back. */
    gboolean final =
        self->question->job == JOB_DELETE_SET_ASIDE || self->question->job == JOB_STOP_GAME;
    return gtk_widget_grab_focus(GTK_WIDGET(final ? self->cancel : self->yes));
}

static void show_report_outcome(OutriderQuestion *self)
{
    const Form *form = &outrider_controller_model(self->controller)->form;
    widget_show_text(self->outcome, form->error ? form->error : form->note);
    widget_set_class(self->outcome, "error", form->error != NULL);
}

static void offer_support(OutriderQuestion *self)
{
    const GPtrArray *links = outrider_controller_profile(self->controller)->links;
    for (guint i = 0; i < links->len; i++) {
        const ProfileLink *link = links->pdata[i];
        if (!g_str_equal(link->key, SUPPORT_LINK))
            continue;
        gtk_actionable_set_action_target(GTK_ACTIONABLE(self->support), "s",
                                         outrider_controller_text(self->controller, link->url));
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->support), "win.open-link");
        gtk_widget_show(self->support);
    }
    outrider_controller_watch(self->controller, self, G_CALLBACK(show_report_outcome));
}

GtkWidget *outrider_question_new(OutriderController *controller)
{
    OutriderQuestion *self = g_object_new(OUTRIDER_TYPE_QUESTION, NULL);
    const Model *model = outrider_controller_model(controller);
    const Question *question = &questions[model->dialog];
    g_autofree char *text = explain(model);
    self->controller = controller;
    self->question = question;
    outrider_dialog_set_title(self->dialog, _(question->title));
    gtk_label_set_text(self->text, text);
    GtkWidget *remedies =
        model->dialog == DIALOG_CRASH ? launch_options_remedies_new(controller) : NULL;
    if (remedies)
        gtk_widget_insert_after(remedies, gtk_widget_get_parent(GTK_WIDGET(self->text)),
                                GTK_WIDGET(self->text));
    gtk_button_set_label(self->yes, _(question->yes));
    gtk_widget_add_css_class(GTK_WIDGET(self->yes), question->dangerous ? "danger" : "primary");
    gtk_widget_set_visible(GTK_WIDGET(question->other ? self->other : self->cancel), TRUE);
    if (question->other) {
        gtk_button_set_label(self->other, _(question->other));
        gtk_actionable_set_action_name(GTK_ACTIONABLE(self->other), question->other_action);
    }
    if (model->dialog == DIALOG_CRASH)
        offer_support(self);
    return GTK_WIDGET(self);
}

static void outrider_question_class_init(OutriderQuestionClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/question.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, text);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, yes);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, outcome);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, support);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, other);
    gtk_widget_class_bind_template_child(widget_class, OutriderQuestion, cancel);
}

static void outrider_question_init(OutriderQuestion *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
