#include "gui/dialogs/components.h"

#include "base/units.h"
#include "gui/dialogs/dialog.h"
#include "gui/model/model_components.h"
#include "gui/widgets/row.h"
#include "gui/widgets/widgets.h"

struct _OutriderComponents {
    GtkBox parent;
    OutriderController *controller;
    Dialog kind;
    ComponentForm form;
    OutriderDialog *dialog;
    GtkLabel *intro, *costs;
    GtkBox *rows;
    GtkButton *yes, *no;
};

G_DEFINE_FINAL_TYPE(OutriderComponents, outrider_components, GTK_TYPE_BOX)

static void update(OutriderComponents *self)
{
    gboolean fits = TRUE;
    g_autofree char *costs =
        model_component_costs(outrider_controller_model(self->controller), &self->form, &fits);
    g_autofree char *refusal =
        g_strconcat(_("There is not enough space in this folder"), "\n", costs, NULL);
    gtk_label_set_text(self->costs, fits ? costs : refusal);
    widget_set_class(self->costs, "hint", fits);
    widget_set_class(self->costs, "error", !fits);
}

static void on_switched(OutriderComponents *self, GParamSpec *property, GtkSwitch *control)
{
    guint index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(control), "index"));
    self->form.chosen &= ~component_bit(index);
    self->form.chosen |= gtk_switch_get_active(control) ? component_bit(index) : 0;
    update(self);
}

static void add_row(OutriderComponents *self, guint index)
{
    const ComponentState *state = self->form.offered->pdata[index];
    const char *language = launcher_language(outrider_controller_launcher(self->controller));
    g_autofree char *hint =
        state->installed
            ? g_strdup_printf(_("Installed, %s"), units_size(state->size).text)
            : g_strdup_printf(_("%s to download, %s on disk"), units_size(state->download).text,
                              units_size(state->size).text);
    GtkWidget *control = gtk_switch_new();
    gtk_switch_set_active(GTK_SWITCH(control), (self->form.chosen & component_bit(index)) != 0);
    g_object_set_data(G_OBJECT(control), "index", GUINT_TO_POINTER(index));
    g_signal_connect_swapped(control, "notify::active", G_CALLBACK(on_switched), self);
    gtk_box_append(self->rows,
                   g_object_new(OUTRIDER_TYPE_ROW, "title", component_state_title(state, language),
                                "hint", hint, "control", control, NULL));
}

static void show_words(OutriderComponents *self, const char *title, const char *intro,
                       const char *yes, const char *no)
{
    outrider_dialog_set_title(self->dialog, title);
    gtk_label_set_text(self->intro, intro);
    gtk_button_set_label(self->yes, yes);
    gtk_button_set_label(self->no, no);
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderComponents *self = OUTRIDER_COMPONENTS(widget);
    Model *model = outrider_controller_edit(self->controller);
    /* A second Enter may come before the dialog has gone. */
    if (model->dialog == self->kind)
        model_choose_components(model, &self->form);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(OUTRIDER_COMPONENTS(widget)->yes));
}

GtkWidget *outrider_components_new(OutriderController *controller)
{
    OutriderComponents *self = g_object_new(OUTRIDER_TYPE_COMPONENTS, NULL);
    const Model *model = outrider_controller_model(controller);
    self->controller = controller;
    self->kind = model->dialog;
    self->form = model_component_form(model);
    if (self->kind == DIALOG_LANGUAGE_COMPONENTS)
        show_words(self, _("More for this language"),
                   _("The game has optional parts in this language. You can also add them later, "
                     "in the settings."),
                   _("Add to the game"), _("Not now"));
    else if (model_is_installed(model) || model_is_installing(model))
        show_words(self, _("Components"),
                   _("Add or remove optional parts of the game. Your own files are kept."),
                   _("Apply"), _("Cancel"));
    else
        show_words(self, _("Choose what to install"),
                   _("These parts of the game are optional. You can change your choice later, in "
                     "the settings."),
                   _("Install"), _("Cancel"));
    for (guint i = 0; i < self->form.offered->len; i++)
        if (self->form.shown & component_bit(i))
            add_row(self, i);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_components_finalize(GObject *object)
{
    g_clear_pointer(&OUTRIDER_COMPONENTS(object)->form.offered, g_ptr_array_unref);
    G_OBJECT_CLASS(outrider_components_parent_class)->finalize(object);
}

static void outrider_components_class_init(OutriderComponentsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_components_finalize;
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/components.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, intro);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, rows);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, costs);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, yes);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, no);
}

static void outrider_components_init(OutriderComponents *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
