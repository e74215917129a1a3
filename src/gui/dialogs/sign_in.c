#include "gui/dialogs/sign_in.h"

#include "engine/play/sign_in.h"
#include "gui/dialogs/dialog.h"
#include "gui/dialogs/web_prompt.h"
#include "gui/model/model_dialog.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

struct _OutriderSignIn {
    GtkBox parent;
    OutriderController *controller;
    JobKind purpose; /* JOB_SIGN_IN, JOB_CREATE_ACCOUNT or JOB_FORGOT_PASSWORD */
    SignInWays ways;
    gboolean waiting;
    gboolean on_web; /* the request that is waited for is a browser's or a device's */
    OutriderDialog *dialog;
    GtkLabel *user_label, *error, *note, *work;
    GtkEditable *user, *password, *code;
    GtkWidget *user_field, *password_field, *code_field, *caps_lock, *remember_row, *create,
        *forgot, *back, *skip, *meanwhile, *browser, *device, *cancel, *links;
    OutriderWebPrompt *prompt;
    GtkProgressBar *bar;
    GtkButton *submit;
    GtkToggleButton *reveal;
    OutriderIcon *eye;
    GtkSwitch *remember;
};

G_DEFINE_FINAL_TYPE(OutriderSignIn, outrider_sign_in, GTK_TYPE_BOX)

static gboolean asks_for_code(OutriderSignIn *self)
{
    return self->purpose == JOB_SIGN_IN &&
           outrider_controller_model(self->controller)->form.needs_code;
}

/* The first field that the request needs and that is still empty, or NULL. */
static GtkWidget *missing_field(OutriderSignIn *self)
{
    GtkEditable *fields[] = {self->user, self->password, self->code};
    const gboolean needed[] = {!asks_for_code(self),
                               !asks_for_code(self) && self->purpose != JOB_FORGOT_PASSWORD,
                               asks_for_code(self)};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (needed[i] && !*gtk_editable_get_text(fields[i]))
            return GTK_WIDGET(fields[i]);
    return NULL;
}

static gboolean grab_focus(GtkWidget *widget)
{
    OutriderSignIn *self = OUTRIDER_SIGN_IN(widget);
    if (self->on_web)
        return gtk_widget_grab_focus(self->cancel);
    if (!self->ways.password)
        return gtk_widget_grab_focus(self->ways.browser ? self->browser : self->device);
    GtkEditable *last = self->purpose == JOB_FORGOT_PASSWORD ? self->user : self->password;
    GtkWidget *missing = missing_field(self);
    if (asks_for_code(self))
        last = self->code;
    return gtk_widget_grab_focus(missing ? missing : GTK_WIDGET(last));
}

static void show_purpose(OutriderSignIn *self, const Form *form)
{
    const ProfileAccount *account = &outrider_controller_profile(self->controller)->account;
    gboolean code = asks_for_code(self);
    gboolean first_step = self->purpose == JOB_SIGN_IN && !code;
    const char *title = _("Sign in to play");
    const char *verb = _("Sign in");
    if (self->purpose == JOB_CREATE_ACCOUNT) {
        title = _("New account");
        verb = _("Create account");
    } else if (self->purpose == JOB_FORGOT_PASSWORD) {
        title = _("Reset your password");
        verb = _("Send instructions");
    }
    outrider_dialog_set_title(self->dialog, title);
    gtk_button_set_label(self->submit, form->job ? _("Please wait") : verb);
    const WebPrompt *prompt =
        form->job && form->job->kind == JOB_FINISH_WEB_SIGN_IN ? form->job->prompt : NULL;
    gboolean fields = self->ways.password && !prompt;
    gboolean choosing = first_step && !prompt;
    gboolean create = choosing && !form->unreachable &&
                      (account->register_link || (fields && account->register_path));
    outrider_web_prompt_show(self->prompt, prompt);
    gtk_widget_set_visible(self->user_field, fields && !code);
    gtk_widget_set_visible(self->password_field,
                           fields && !code && self->purpose != JOB_FORGOT_PASSWORD);
    gtk_widget_set_visible(self->code_field, code);
    gtk_widget_set_visible(self->remember_row, choosing);
    gtk_widget_set_visible(self->forgot, account->forgot_link || (fields && account->forgot_path));
    gtk_widget_set_visible(GTK_WIDGET(self->submit), fields && !self->on_web);
    gtk_widget_set_visible(self->browser, first_step && self->ways.browser && !self->on_web);
    gtk_widget_set_visible(self->cancel, self->on_web);
    gtk_widget_set_visible(self->create, create);
    gtk_widget_set_visible(self->device, choosing && self->ways.device);
    gtk_widget_set_visible(self->links, create || (choosing && self->ways.device));
    gtk_widget_set_sensitive(self->browser, !form->job);
    gtk_widget_set_sensitive(self->device, !form->job);
    gtk_widget_set_visible(self->back, !first_step);
}

/* The dialog covers the play bar, so it repeats what the play bar says of a download. */
static void show_work(OutriderSignIn *self, const ViewState *view_state)
{
    gtk_widget_set_visible(self->meanwhile, view_state->bar >= 0);
    if (view_state->bar < 0)
        return;
    g_autofree char *text =
        g_strdup_printf("%s  ·  %d%%", view_state->title, (int)(view_state->bar * 100));
    gtk_label_set_text(self->work, text);
    widget_show_progress(self->bar, view_state->bar);
}

static void update(OutriderSignIn *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const Form *form = &model->form;
    gboolean answered = self->waiting && !form->job;
    gboolean was_on_web = self->on_web;
    self->waiting = form->job != NULL;
    self->on_web = form->job && (form->job->kind == JOB_BEGIN_WEB_SIGN_IN ||
                                 form->job->kind == JOB_FINISH_WEB_SIGN_IN);
    if (answered && form->registered)
        self->purpose = JOB_SIGN_IN;
    show_purpose(self, form);
    show_work(self, outrider_controller_view_state(self->controller));
    widget_show_long_text(self->error, form->error);
    widget_show_long_text(self->note, form->note);
    gtk_widget_set_visible(self->skip, form->unreachable && self->purpose == JOB_SIGN_IN &&
                                           model_is_playable(model));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.confirm", !self->waiting);
    if (answered || self->on_web != was_on_web)
        grab_focus(GTK_WIDGET(self));
}

static void on_web(OutriderSignIn *self, GtkWidget *button)
{
    Job *job = job_new(JOB_BEGIN_WEB_SIGN_IN, NULL);
    job->method = button == self->device ? WEB_DEVICE : WEB_BROWSER;
    job->remember = gtk_switch_get_active(self->remember);
    model_submit(outrider_controller_edit(self->controller), job);
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderSignIn *self = OUTRIDER_SIGN_IN(widget);
    if (!self->ways.password) {
        on_web(self, self->ways.browser ? self->browser : self->device);
        return;
    }
    if (missing_field(self)) {
        grab_focus(widget);
        return;
    }
    Job *job = job_new(self->purpose, gtk_editable_get_text(self->user));
    g_strstrip(job->subject);
    job->secret = g_strdup(gtk_editable_get_text(self->password));
    job->remember = gtk_switch_get_active(self->remember);
    if (asks_for_code(self))
        job->second_code = g_strstrip(g_strdup(gtk_editable_get_text(self->code)));
    model_submit(outrider_controller_edit(self->controller), job);
}

static void switch_to(OutriderSignIn *self, JobKind purpose)
{
    model_reset_form(outrider_controller_edit(self->controller));
    self->purpose = purpose;
    gtk_editable_set_text(self->code, "");
    update(self);
    grab_focus(GTK_WIDGET(self));
}

static void on_help(OutriderSignIn *self, GtkWidget *button)
{
    gboolean create = button == self->create;
    const char *page = launcher_account_link(outrider_controller_launcher(self->controller),
                                             create ? ACCOUNT_CREATE : ACCOUNT_FORGOT_PASSWORD);
    if (page)
        gtk_widget_activate_action(button, "win.open-link", "s", page);
    else
        switch_to(self, create ? JOB_CREATE_ACCOUNT : JOB_FORGOT_PASSWORD);
}

static void on_back(OutriderSignIn *self)
{
    switch_to(self, JOB_SIGN_IN);
}

static void on_reveal(OutriderSignIn *self)
{
    gboolean shown = gtk_toggle_button_get_active(self->reveal);
    gtk_text_set_visibility(GTK_TEXT(gtk_editable_get_delegate(self->password)), shown);
    outrider_icon_set_shape(self->eye, shown ? "eye-off" : "eye");
}

static void offer_ways(OutriderSignIn *self, const ProfileAccount *account)
{
    self->ways = launcher_sign_in_ways(outrider_controller_launcher(self->controller));
    const char *label = outrider_controller_text(self->controller, account->browser_label);
    gtk_button_set_label(GTK_BUTTON(self->browser), label ? label : _("Sign in with the browser"));
    gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(self->browser))),
                            PANGO_ELLIPSIZE_END);
    widget_set_class(self->browser, "primary", !self->ways.password);
    const char *ended = outrider_controller_model(self->controller)->ended_user;
    gtk_editable_set_text(self->user, ended ? ended : "");
}

GtkWidget *outrider_sign_in_new(OutriderController *controller)
{
    OutriderSignIn *self = g_object_new(OUTRIDER_TYPE_SIGN_IN, NULL);
    const ProfileAccount *account = &outrider_controller_profile(controller)->account;
    const char *label = outrider_controller_text(controller, account->user_label);
    if (!label)
        label = g_str_equal(account->user_field, "email") ? _("Email") : _("User name");
    gtk_label_set_text(self->user_label, label);
    self->controller = controller;
    self->purpose = JOB_SIGN_IN;
    offer_ways(self, account);

    GdkSeat *seat = gdk_display_get_default_seat(gdk_display_get_default());
    GdkDevice *keyboard = seat ? gdk_seat_get_keyboard(seat) : NULL;
    if (keyboard)
        g_object_bind_property(keyboard, "caps-lock-state", self->caps_lock, "visible",
                               G_BINDING_SYNC_CREATE);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_sign_in_class_init(OutriderSignInClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    g_type_ensure(OUTRIDER_TYPE_WEB_PROMPT);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/sign_in.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, error);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, note);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, user_field);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, user_label);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, user);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, password_field);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, password);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, caps_lock);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, reveal);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, eye);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, code_field);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, code);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, remember_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, remember);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, forgot);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, submit);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, create);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, back);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, skip);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, meanwhile);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, work);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, bar);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, prompt);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, browser);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, device);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, cancel);
    gtk_widget_class_bind_template_child(widget_class, OutriderSignIn, links);
    gtk_widget_class_bind_template_callback(widget_class, on_web);
    gtk_widget_class_bind_template_callback(widget_class, on_help);
    gtk_widget_class_bind_template_callback(widget_class, on_back);
    gtk_widget_class_bind_template_callback(widget_class, on_reveal);
}

static void outrider_sign_in_init(OutriderSignIn *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
