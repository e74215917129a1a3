#include "gui/dialogs/picker.h"

#include "base/units.h"
#include "gui/dialogs/dialog.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

#define MAX_VERSIONS 200

struct _OutriderPicker {
    GtkBox parent;
    OutriderController *controller;
    gboolean versions;
    guint feed_serial;
    GtkWidget *chosen; /* its data "value" is the channel or version; NULL is the latest */
    OutriderDialog *dialog;
    GtkLabel *intro, *error;
    GtkBox *choices;
    GtkWidget *code_field, *code, *yes;
};

G_DEFINE_FINAL_TYPE(OutriderPicker, outrider_picker, GTK_TYPE_BOX)

static void on_toggled(OutriderPicker *self, GtkToggleButton *button)
{
    if (gtk_toggle_button_get_active(button))
        self->chosen = GTK_WIDGET(button);
}

static const char *chosen_value(OutriderPicker *self)
{
    return self->chosen ? g_object_get_data(G_OBJECT(self->chosen), "value") : NULL;
}

static void add_choice(OutriderPicker *self, const char *value, const char *hint, gboolean chosen)
{
    const char *title = value ? value : _("Always the latest");
    GtkWidget *name = widget_new_line(title, "title");
    GtkWidget *remark = gtk_label_new(hint);
    gtk_widget_set_hexpand(name, TRUE);
    gtk_widget_add_css_class(remark, "hint");
    GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    gtk_box_append(line, outrider_icon_new("check"));
    gtk_box_append(line, name);
    gtk_box_append(line, remark);

    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->choices));
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", line, "group", first, NULL);
    g_object_set_data_full(G_OBJECT(button), "value", g_strdup(value), g_free);
    widget_set_accessible_name(button, title);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), chosen);
    gtk_box_append(self->choices, button);
}

static void list_channels(OutriderPicker *self, const Model *model)
{
    outrider_dialog_set_title(self->dialog, _("Channel"));
    gtk_label_set_text(self->intro, _("Test channels get new versions first, and may be unstable. "
                                      "Your saves are kept."));
    for (char **name = model->status->channels; name && *name; name++)
        add_choice(self, *name, g_str_equal(*name, model->default_channel) ? _("Recommended") : "",
                   g_str_equal(*name, model->status->channel));
}

static void list_versions(OutriderPicker *self, const Model *model)
{
    g_autofree char *pin = g_strdup(self->chosen ? chosen_value(self) : model->status->pin);
    self->feed_serial = model->feed_serial;
    self->chosen = NULL;
    widget_empty_box(self->choices);
    outrider_dialog_set_title(self->dialog, _("Version"));
    gtk_label_set_text(self->intro,
                       _("A version that you choose is pinned: the game will not update until you "
                         "return to the latest."));
    add_choice(self, NULL, _("Recommended"), pin == NULL);
    for (guint i = 0; model->feed && i < MIN(model->feed->releases->len, MAX_VERSIONS); i++) {
        const FeedRelease *release = g_ptr_array_index(model->feed->releases, i);
        UnitsText date = units_date(release->date);
        add_choice(self, release->version,
                   release->unsupported ? _("Unsupported")
                   : release->withdrawn ? _("Withdrawn")
                                        : date.text,
                   g_strcmp0(release->version, pin) == 0);
    }
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderPicker *self = OUTRIDER_PICKER(widget);
    Model *model = outrider_controller_edit(self->controller);
    const char *code = gtk_editable_get_text(GTK_EDITABLE(self->code));
    const char *value = chosen_value(self);
    if (*code) {
        Job *join = job_new(JOB_JOIN_CHANNEL, NULL);
        join->secret = g_strdup(code);
        model_submit(model, join);
        return;
    }
    model_show_dialog(model, DIALOG_NONE);
    if (self->chosen && self->versions &&
        (model->halted || g_strcmp0(value, model->status->pin) != 0))
        model_choose_version(model, value);
    else if (self->chosen && !self->versions && g_strcmp0(value, model->status->channel) != 0)
        model_run(model, job_new(JOB_CHOOSE_CHANNEL, value));
}

static void update(OutriderPicker *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const Form *form = &model->form;
    if (self->versions && self->feed_serial != model->feed_serial)
        list_versions(self, model);
    widget_show_text(self->error, form->error);
    widget_set_class(self->code_field, "invalid", form->error != NULL);
    gtk_widget_set_sensitive(self->yes, form->job == NULL);
}

static gboolean grab_focus(GtkWidget *widget)
{
    OutriderPicker *self = OUTRIDER_PICKER(widget);
    return gtk_widget_grab_focus(self->chosen ? self->chosen : self->yes);
}

GtkWidget *outrider_picker_new(OutriderController *controller)
{
    OutriderPicker *self = g_object_new(OUTRIDER_TYPE_PICKER, NULL);
    const Model *model = outrider_controller_model(controller);
    self->controller = controller;
    self->versions = model->dialog == DIALOG_VERSIONS;
    gtk_widget_set_visible(self->code_field, !self->versions);
    if (self->versions)
        list_versions(self, model);
    else
        list_channels(self, model);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_picker_class_init(OutriderPickerClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/picker.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, intro);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, choices);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, code_field);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, code);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, error);
    gtk_widget_class_bind_template_child(widget_class, OutriderPicker, yes);
}

static void outrider_picker_init(OutriderPicker *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
